"""Identifiers: derived from content where they must be stable, random where they must be secret."""

import hashlib
import re
import secrets

_NEW_DIGEST = hashlib.blake2b(digest_size=10).copy


def content_id(prefix: str, *parts: str | bytes) -> str:
    digest = _NEW_DIGEST()
    try:
        digest.update("\0".join((*parts, "")).encode("utf-8", "replace"))  # type: ignore[arg-type]
    except TypeError:  # some are bytes, and may be too many to copy
        for part in parts:
            digest.update(part.encode("utf-8", "replace") if isinstance(part, str) else part)
            digest.update(b"\0")
    return f"{prefix}_{digest.hexdigest()}"


def random_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(16)}"


def is_random_id(text: str, prefix: str) -> bool:
    return bool(re.fullmatch(rf"{prefix}_[0-9a-f]{{32}}", text))
