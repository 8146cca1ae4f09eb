"""JSON, written quickly."""

import json

import orjson

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
_LEFT_TO_THE_ENCODER = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS


def json_bytes(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # a source may hold half of a surrogate pair, or an integer of over 64 bits
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")


def as_json(value: object) -> str:
    """Strict JSON, which has no NaN."""
    try:
        return orjson.dumps(value, option=_LEFT_TO_THE_ENCODER).decode()
    except TypeError:  # a value that is written as its text, or half of a surrogate pair
        text = _ENCODER.encode(value)
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    return text
