"""Which pins are on the map, and under which ids."""

from dataclasses import replace

from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import remark
from geoagent.skills.context import Context
from geoagent.skills.corrections.identity import parted, recognised
from geoagent.skills.maps.filters import excluding

_REMOVED = remark("you_removed")


def drop_pins(ctx: Context, places: Places, pins: list[str], names: list[str] | None = None) -> Places:
    """Leave out the pins that the user removed.

    Args:
        places: The pins.
        pins: Their ids. A pin that was merged from several has them all, with "+" between.
        names: For each, "name @lat,lon", to know it by if its ids have changed.
    """
    meant = recognised(places.items, pins, names or ())
    return excluding(places, lambda place: _REMOVED if place.id in meant else None)


def keep_pins(ctx: Context, places: Places, pins: list[str], names: list[str] | None = None) -> Places:
    """Leave out all but the pins that the user chose.

    Args:
        places: The pins.
        pins: Their ids, as for `drop_pins`.
        names: As for `drop_pins`.
    """
    meant = recognised(places.items, pins, names or ())
    return excluding(places, lambda place: None if place.id in meant else _REMOVED)


def keep_pin_ids(ctx: Context, places: Places, pins: list[str]) -> Places:
    """Give pins the ids that they had on the last map, though their sources have merged differently since.

    Args:
        places: The pins.
        pins: For each, its old id and its new one, with "+" between.
    """
    old_ids = {new: old for old, *news in map(parted, pins) for new in news}
    taken = {place.id for place in places.items}

    def renamed(place: Place) -> Place:
        old = old_ids.get(place.id, place.id)
        return place if old in taken else replace(place, id=old, merged=place.merged or (place.id,))

    return replace(places, items=tuple(map(renamed, places.items)))
