"""Compile geoagent/data/han_forms.txt: for each simplified character that the shipped font lacks, a form that it has.

pip install --target LIB opencc-python-reimplemented
PYTHONPATH=LIB python scripts/compile_han_forms.py
"""

from matplotlib.font_manager import get_font
from opencc import OpenCC

from geoagent.render.fonts import HAN_FORMS, shipped_fonts


def main() -> None:
    font, scripts = get_font(shipped_fonts()[0]), (OpenCC("s2t"), OpenCC("s2tw"))
    pairs = []
    for character in (chr(code) for code in range(0x4E00, 0xA000) if not font.get_char_index(code)):
        forms = (script.convert(character) for script in scripts)
        pairs += [character + form for form in forms if font.get_char_index(ord(form))][:1]
    HAN_FORMS.write_text("".join(pairs) + "\n", encoding="utf-8")
    print(f"{len(pairs):,} characters")


if __name__ == "__main__":
    main()
