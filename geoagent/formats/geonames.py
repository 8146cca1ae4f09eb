"""GeoNames dumps: a country's file, cities15000 or allCountries."""

import math
import re
from collections.abc import Iterator

from geoagent.domain.documents import Document, Listing, SetAside
from geoagent.domain.locations import Precision
from geoagent.domain.remarks import remark
from geoagent.formats.coordinates import on_earth
from geoagent.formats.opened import OpenFile
from geoagent.formats.records import batches
from geoagent.text.normalise import has_cjk

CREDIT = "GeoNames (CC BY 4.0)"
_ROW = re.compile(r"\d+\t[^\t]+\t[^\t]*\t[^\t]*\t-?[\d.]+\t-?[\d.]+\t[A-Z]?\t[A-Z0-9]*\t[A-Z]{0,2}(?:\t[^\t\n]*){10}")
_NAMES_KEPT = 16
_CJK_COUNTRIES = frozenset({"JP", "CN", "TW", "HK", "MO", "KR", "KP"})
# By the start of the feature class and code; the first match wins. A point says little about a river or a sea.
_PRECISIONS: tuple[tuple[tuple[str, ...], Precision], ...] = (
    (("A.PCL", "A.TERR", "L.CONT", "H.OCN", "H.SEA"), "country"),
    (("A.ADM1", "L.RGN", "T.MTS", "T.PEN", "T.DSRT", "T.PLN", "T.ISLS", "H.GULF"), "region"),
    (("P.PPLX", "P.PPLL", "A.ADM4", "A.ADM5", "L.LCTY", "L.AREA", "H.LK", "H.CNL", "T.ISL", "T.VAL", "V."), "district"),
    (("A.", "P.", "H.STM", "H.BAY", "H.STRT", "U."), "town"),
    (("S.RSTN", "S.RSTP", "S.MTRO"), "station"),
    (("R.",), "street"),
)


def recognises(opened: OpenFile) -> bool:
    return _ROW.match(opened.opening) is not None


def read(opened: OpenFile) -> Iterator[Document]:
    if limit := opened.limit_in_reach_of("\n"):
        limit.expect_each(line for line in opened.lines() if line.strip())
    origin = opened.credited(CREDIT).origin
    for batch in batches((number, line) for number, line in enumerate(opened.lines(), 1) if line.strip()):
        listings, unreadable = [], []
        for number, line in batch:
            try:
                listings.append(_listing(line.rstrip("\n").split("\t")))
            except ValueError:
                reason = remark("row_not_geonames", text=line.strip()[:80])
                unreadable.append(SetAside(name=f"line {number}", reason=reason, source=origin.title))
        yield Document(origin=origin, listings=tuple(listings), unreadable=tuple(unreadable))


def _listing(cells: list[str]) -> Listing:
    number, name, _, alternates, lat, lon, feature_class, code, country, _, _, _, _, _, population, *_ = cells
    if not name.strip():
        raise ValueError("no name")
    names = [other for other in alternates.split(",") if other and other != name]
    if country in _CJK_COUNTRIES:
        names.sort(key=lambda other: (not has_cjk(other), not re.search("[一-鿿]", other)))
    feature = f"{feature_class}.{code}"
    return Listing(
        name=name,
        other_names=tuple(names[:_NAMES_KEPT]),
        categories=(f"geonames={code}",) if code else (),
        point=on_earth(float(lat), float(lon)),
        precision=next((precision for starts, precision in _PRECISIONS if feature.startswith(starts)), "venue"),
        url=f"https://www.geonames.org/{int(number)}",
        fame=round(min(1.0, math.log1p(max(0, len(names) - 3)) / 5), 2),  # famous places are named in many languages
        facts=(("addr:country", country), *([("population", population)] if population.strip("0") else [])),
        text=f"{name} | {feature} | {country} | {lat}, {lon}",
        locator=f"geonames/{number}",
    )
