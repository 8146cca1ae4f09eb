"""Whether a postcode can be that of a place."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Gazetteer

_LENGTHS = {"US": 5, "DE": 5, "FR": 5, "IT": 5, "ES": 5, "AU": 4, "JP": 7}
_AREA_KM = 85.0


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("postcodes.toml").read_text("utf-8"))


def bare_postcode(written: str) -> str:
    return re.sub(r"^(?:〒\s*|[A-Z]{1,2}-)", "", written.strip().upper())


def rules_out(code: str, place: Location, gazetteer: Gazetteer) -> bool:
    return _fits(code, place, gazetteer) is False


def bears_it_out(code: str, place: Location, gazetteer: Gazetteer) -> bool:
    """Whether it is a whole code of the place's own town, state or area."""
    is_whole = not code.isdigit() or len(code) == _LENGTHS.get(place.country)
    return is_whole and _fits(code, place, gazetteer) is True


def _fits(code: str, place: Location, gazetteer: Gazetteer) -> bool | None:
    """None where the tables cannot tell."""
    tables = _tables()
    if code.isdigit():
        has_the_form = len(code) in tables["digits"].get(place.country, [len(code)])
    elif countries := next((each for shape, each in tables["shapes"].items() if re.fullmatch(shape, code)), ""):
        has_the_form = place.country in countries.split()
    else:
        return None
    if not has_the_form:
        return False
    if place.country == "GB":
        name = tables["areas"].get(re.split(r"\d", code)[0], "")
        hub = next((town for town in gazetteer.lookup(name) if town.country == "GB"), None) if name else None
        return None if hub is None else distance_km(hub.point, place.point) <= _AREA_KM
    states = tables["states"].get(place.country, {})
    names = (name.removesuffix(" Prefecture") for name in (*place.context.split(", ")[::-1], place.name))
    ranges = tables["cities"].get(place.label) or next((states[name] for name in names if name in states), "")
    spans = [span.split("-") for span in ranges.split()]
    code = code.zfill(_LENGTHS.get(place.country, 0))
    return any(span[0] <= code[: len(span[0])] <= span[-1] for span in spans) if spans else None
