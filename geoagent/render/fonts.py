"""The fonts that every installation has."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

HAN_FORMS = Path(__file__).parent.parent / "data" / "han_forms.txt"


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


def font_for(text: str) -> str:
    japanese, western = shipped_fonts()
    return japanese if any(character >= "\u3000" for character in text) else western
