"""One spelling for comparing and indexing text."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import chain

_CJK = "\u3005\u3007\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af"
_TERMS = re.compile(f"([{_CJK}]+)|([^\\W_{_CJK}]+)")
_BETWEEN_TERMS = re.compile(f"[^\\w{_CJK}]+")
_HAS_CJK = re.compile(f"[{_CJK}]")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_LOWER_CASE = bytes(range(256)).lower()
_DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1111111111")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SIGNS_IN_A_LINE = _ASCII_SIGNS.replace(b"\n", b"")
_LOOKALIKES = str.maketrans(
    {"’": "'", "‘": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ヶ": "ケ"}
)


def fold(text: str) -> str:
    """Lower case, plain width, no accents and single spaces. Kana keep their voicing marks."""
    if not text.isascii():
        bare = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).casefold().translate(_LOOKALIKES)
    return " ".join(text.lower().split())


def name_key(name: str) -> str:
    """What two spellings of one name share: "Kinkaku-ji" and "kinkakuji" have one key."""
    if name.isascii():
        return name.encode().translate(_ASCII_LOWER_CASE, _ASCII_SIGNS).decode()
    return _BETWEEN_TERMS.sub("", fold(name)).replace("_", "")


def name_keys(names: Collection[str]) -> Sequence[bytes]:
    """The key of each, in UTF-8, for a fraction of the cost."""
    return _name_keys(tuple(names))


@lru_cache(1)  # the guide, the atlas and the gazetteer are asked for the same names in turn
def _name_keys(names: tuple[str, ...]) -> Sequence[bytes]:
    lines = "\n".join(names).replace("’", "").encode("utf-8", "replace").translate(_ASCII_LOWER_CASE, _SIGNS_IN_A_LINE)
    keys = lines.split(b"\n")
    if len(keys) != len(names):
        return [name_key(name).encode() for name in names]
    if lines.isascii():
        return keys
    return [key if key.isascii() else name_key(name).encode() for name, key in zip(names, keys, strict=True)]


def with_digits_alike(text: str) -> bytes:
    """Every ASCII digit as 1: what "Stop 204" and "Stop 317" have in common, so that it is worked out once."""
    return text.encode("utf-8", "surrogatepass").translate(_DIGITS_AS_ONES)


def has_cjk(text: str) -> bool:
    return not text.isascii() and _HAS_CJK.search(text) is not None


def search_terms(text: str) -> list[str]:
    """Words, and overlapping pairs of characters for the scripts that are written without spaces."""
    terms: list[str] = []
    for run, word in _TERMS.findall(fold(text)):
        terms += [word] if word else [run[index : index + 2] for index in range(max(1, len(run) - 1))]
    return terms


def fold_aligned(text: str) -> str:
    """Like `fold`, but one character for each, so that offsets into the result hold for `text` too."""
    return text.lower() if text.isascii() else text.translate(_aligned_table())


@cache
def _aligned_table() -> dict[int, str]:
    codes = chain(range(0x41, 0x5B), range(0xC0, 0x530), range(0x1E00, 0x1F00), range(0xFF01, 0xFF5F))
    table = {code: folded for code in codes if len(folded := fold(chr(code))) == 1}
    table |= dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), " ") | dict.fromkeys(map(ord, "‐‑‒–—―−"), "-")
    return table | str.maketrans(dict(zip("〜’‘ヶ㈪㈫㈬㈭㈮㈯㈰", "~''ケ月火水木金土日", strict=True)))
