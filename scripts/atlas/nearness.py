"""Checks that a chosen place is where its line says, and not at a namesake or at a record with a wrong position."""

from collections.abc import Iterator

from places import Place

from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import name_key

_NEAR_KM = 25
_NEAR_IF_NAMED_KM = 15  # for a name that holds the town's
_DAY_TRIP_KM = 40
_A_RIVALS_SHARE = 0.2  # of the population


def far_from_its_town(place: Place, town: Location, by: Location | Place | None) -> Iterator[str]:
    """Farther out, a position needs two sources that agree, or a line that says what the place lies by."""
    km = distance_km(place.point, town.point)
    if place.stands_at:
        if km > _DAY_TRIP_KM:
            yield f"{place.names[0]} stands at {place.stands_at}, {km:.0f} km from {town.name}. List it by country"
        return
    names_the_town = name_key(town.name) in name_key(place.names[0])
    near_km = _NEAR_IF_NAMED_KM if names_the_town else _NEAR_KM
    is_borne_out = place.source_count > 1 or (by is not None and distance_km(place.point, by.point) <= near_km)
    if km > near_km and not is_borne_out:
        yield (
            f"{place.names[0]} is {km:.0f} km from {town.name} by {place.source}: {place.record}. "
            "Say what it lies by, or list the record in wrong_records.txt"
        )


def namesake_of(by: Location, written: str, place: Place, gazetteer: Gazetteer) -> Iterator[str]:
    """With no town in its heading and no record, only the name after "@" says where a place is."""
    name, _, province = written.partition(", ")
    for other in gazetteer.lookup(name):
        is_rival = other.country == by.country and other.precision not in ("region", "country")
        is_rival &= (
            name_key(province) in name_key(other.context) and other.population >= _A_RIVALS_SHARE * by.population
        )
        if is_rival and distance_km(other.point, by.point) > _DAY_TRIP_KM:
            yield f'{place.names[0]} may be by {by.label} or by {other.label}. Write "@{name}, PROVINCE"'
            return
