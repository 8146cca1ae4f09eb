"""Which font has a letter, and how to spell what none has."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from matplotlib.font_manager import fontManager, get_font

from geoagent.text.spellings import hangul_romanised

HAN_FORMS = Path(__file__).parent.parent / "data" / "han_forms.txt"
# The Japanese font has these at full width, and a yen sign in place of the backslash.
_NOT_JAPANESE = re.compile("[\\\\\u00b7\u00d7\u0370-\u058f\u2018\u2019\u201c\u201d\u2026]")
_SYSTEM_FAMILIES = ("Noto Sans", "Arial Unicode", "Apple SD Gothic", "PingFang", "Malgun", "Microsoft YaHei")


@cache
def shipped_fonts() -> tuple[str, str]:
    """The Japanese one and the western one."""
    # Found without importing: matplotlib_fontja would change matplotlib's settings for the whole process.
    japanese, western = (find_spec(package) for package in ("matplotlib_fontja", "matplotlib"))
    assert japanese and japanese.origin and western and western.origin
    return (
        str(Path(japanese.origin).parent / "fonts" / "ipaexg.ttf"),
        str(Path(western.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"),
    )


@cache
def traditional_forms() -> dict[str, str]:
    """For the simplified Chinese characters that the Japanese font lacks."""
    pairs = HAN_FORMS.read_text(encoding="utf-8").strip()
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


@cache
def system_fonts() -> tuple[str, ...]:
    """For Korean, Thai and whatever else the shipped fonts lack."""
    regular = (font for font in fontManager.ttflist if font.weight in (400, "normal") and font.style == "normal")
    return tuple(sorted({font.fname for font in regular if font.name.startswith(_SYSTEM_FAMILIES)}))


@cache
def families() -> tuple[str, ...]:
    """For matplotlib, which takes each letter from the first that has it."""
    japanese, western = shipped_fonts()
    fontManager.addfont(japanese)
    return tuple(dict.fromkeys(get_font(file).family_name for file in (western, japanese, *system_fonts())))


@lru_cache(maxsize=8192)
def font_with(character: str) -> str | None:
    japanese, western = shipped_fonts()
    shipped = (western, japanese) if _NOT_JAPANESE.match(character) else (japanese, western)
    return next((file for file in (*shipped, *system_fonts()) if _has(file, character)), None)


def can_write(text: str) -> bool:
    return text.isascii() or all(font_with(character) for character in text if character.isalpha())


def legible(text: str) -> str:
    """What no font has is respelt: Korean in Latin letters and Chinese in traditional ones. Other words become "…"."""
    return _respelt(text, font_with)


def in_one_font(text: str) -> tuple[str, str]:
    """For a pen that cannot change fonts: the text as the font with most of its letters can spell it, and that font."""
    japanese, western = shipped_fonts()
    text = legible(text)
    file = max((western, japanese, *system_fonts()), key=lambda file: sum(_has(file, each) for each in text))
    return _respelt(text, partial(_has, file)), file


def _respelt(text: str, has: Callable[[str], object]) -> str:
    if text.isascii() or all(map(has, text)):
        return text
    if not has("한"):
        text = hangul_romanised(text)
    forms = (each if has(each) else traditional_forms().get(each, each) for each in text)
    return re.sub("\0[\0 ]*(?<! )", "…", "".join(each if has(each) else "\0" * each.isalnum() for each in forms))


def _has(file: str, character: str) -> bool:
    return bool(get_font(file).get_char_index(ord(character)))
