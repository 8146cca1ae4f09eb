"""Compile geoagent/data/countries_ja.txt, the countries' Japanese names, from Unicode CLDR. It needs babel."""

import re

from babel import Locale

from geoagent.text.areas import COUNTRIES_JA

_NO_COUNTRIES = ("AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ")
_FOR_SHORT = {"HK": "香港", "MO": "マカオ"}


def main() -> None:
    names = {code: re.sub(r"\s*\(.*?\)", "", name) for code, name in Locale("ja").territories.items()} | _FOR_SHORT
    codes = sorted(code for code in names if code.isalpha() and code not in _NO_COUNTRIES)
    COUNTRIES_JA.write_text("".join(f"{code} {names[code]}\n" for code in codes), encoding="utf-8")


if __name__ == "__main__":
    main()
