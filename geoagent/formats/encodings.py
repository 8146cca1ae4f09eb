"""The encoding of a text file: what it declares, or else what charset-normalizer finds."""

import codecs
from typing import BinaryIO

from geoagent.formats.limits import MEGABYTE

# What people save lists in, the most widely used first.
_ENCODINGS = (
    *("utf_8", "ascii", "utf_16", "utf_32", "cp1252", "cp932", "euc_jp", "iso2022_jp", "gb18030", "cp949", "big5"),
    *("cp1251", "cp1250", "cp1254", "cp1253", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r", "mac_roman", "cp850"),
    *("utf_16_le", "utf_16_be"),
)
# Software that writes these labels means the Windows superset.
_SUPERSETS = {"shift_jis": "cp932", "iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949"}
_SAMPLE_BYTES = 8 * MEGABYTE
_AS_LIKELY = 0.035  # in the library's measure of how garbled a reading is


def codec_named(label: str) -> str | None:
    """Python's name for a text encoding, or None where there is none."""
    try:
        name = codecs.lookup({"windows-31j": "cp932", "x-sjis": "cp932"}.get(label.lower(), label)).name
        b"\n\n\n\n".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def readings_of(file: BinaryIO, served_as: str = "") -> dict[str, str]:
    """The likely encodings, each with the text that it gives. Several mean that only the file's owner can tell."""
    file.seek(0)
    sample = file.read(_SAMPLE_BYTES) + file.readline(MEGABYTE)
    sample += file.read(-len(sample) % 4 if b"\0" in sample else 0)  # to the end of a wide character
    is_plain = b"\0" not in sample[:4000] and b"\x1b$" not in sample
    if is_plain and _is_utf_8(sample):
        return {"utf-8": ""}
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=100, preemptive_behaviour=False)
    named = {min(match.could_be_from_charset, key=_ENCODINGS.index): match for match in matches}
    if not named or (is_plain and named.keys() & {"utf_8", "ascii"}):
        return {"utf-8": ""}
    declared = codec_named(served_as or any_specified_encoding(sample[:4000]) or "utf-8")
    if declared and not declared.startswith("utf"):
        return {declared: ""}
    least = min(match.chaos for match in matches)
    likely = [name for name in _ENCODINGS if name in named and named[name].chaos <= least + _AS_LIKELY]
    if likely[0].startswith(("utf", "ascii")):
        return {likely[0].replace("ascii", "utf-8").replace("_", "-"): ""}
    return {name: str(named[name]) for name in likely}


def _is_utf_8(sample: bytes) -> bool:
    try:
        sample.decode()
    except UnicodeDecodeError:
        return False
    return True
