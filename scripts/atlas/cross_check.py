"""Each exact position is held against the records that other sources have under the same name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from places import Place
from records import Record, Records
from wording import are_akin, is_generic, words_of

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Gazetteer
from geoagent.render.terrain import km_from_land
from geoagent.text.normalise import has_cjk, name_key

_AGREEING_KM = 0.7
_NAMESAKE_KM = 25.0  # any farther off, it is another place
_TOO_FAR_KM = 5.0
_AT_SEA_KM = 8.0
_CITY = 100_000
_ON_THE_SPOT_KM = 0.1
_ROOMY_KINDS = ("garden", "park", "zoo", "aquarium", "university", "stadium", "theme park", "beach")


def cross_checked(places: Iterable[Place], records: Records, gazetteer: Gazetteer) -> Iterator[Place]:
    """What a second source disputes, and none bears out, is called coarse; a minor place far off is dropped."""
    named: dict[object, list[Record]] = defaultdict(list)
    for record in records.all:
        if record.kind not in ("stop", "station"):
            for key in _keys(record.names[:1]):
                named[key].append(record)
    for place in places:
        km = _disputed_km(place, named) if place.precision == "venue" and place.source != "guide" else 0
        if not place.model_written and (km > _TOO_FAR_KM or _is_at_sea(place)):
            continue
        if km:
            place.precision, place.extent_km = "district", round(min(max(km, 1.2), _TOO_FAR_KM), 1)
        elif city := _city_instead(place, gazetteer):
            place.precision, place.extent_km, place.stands_at = "town", city.extent_km, city.name
        yield place


def _is_at_sea(place: Place) -> bool:
    """On one record's word. The base map lacks the smallest islands."""
    is_in_doubt = place.source_count == 1 and place.kinds[0] != "island" and place.source != "naturalearth"
    return is_in_doubt and km_from_land(place.point) > _AT_SEA_KM


def _city_instead(place: Place, gazetteer: Gazetteer) -> Location | None:
    """Some articles give the position of their city."""
    if place.source_count > 1 or not place.source.startswith("wikipedia") or place.stands_at:
        return None
    if place.kinds[0] not in _ROOMY_KINDS:
        return None
    return next(
        (one for one in gazetteer.nearest(place.point, within_km=_ON_THE_SPOT_KM) if one.population > _CITY), None
    )


def _disputed_km(place: Place, named: dict[object, list[Record]]) -> float:
    others = {record for key in _keys(place.names) for record in named.get(key, ()) if record.source != place.source}
    others |= {same for record in others for same in record.same if same.source != place.source}
    distances = (
        distance_km(record.point, place.point)
        for record in others
        if not record.is_rounded and record.kind and are_akin(record.kind, place.kinds[0])
    )
    is_borne_out = place.source_count > 1
    km = min(distances, default=0)
    return km if _AGREEING_KM < km < _NAMESAKE_KM and not is_borne_out else 0


def _keys(names: Iterable[str]) -> set[object]:
    """The same for "Castillo de Annecy" and "Château d'Annecy"."""
    telling = (name for name in names if not is_generic(name))
    return {name_key(name) if has_cjk(name) else tuple(map(frozenset, words_of(name))) for name in telling}
