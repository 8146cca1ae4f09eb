"""Knowing a pin again in a later run, whose sources may be read or merged differently."""

from collections import defaultdict
from collections.abc import Sequence

from geoagent.domain.places import Place
from geoagent.domain.references import Pin
from geoagent.text.normalise import name_key

_LONGEST_NAME = 80


def joined(*ids: str) -> str:
    """One entry of the argument `pins`. Stored programs and users' own have this form, and no id holds a "+"."""
    return "+".join(dict.fromkeys(ids))


def parted(entry: str) -> list[str]:
    return entry.split("+")


def ids_of(place: Place) -> str:
    return joined(place.id, *place.merged)


def mark_of(place: Place) -> str:
    """Its name, and its position to about a kilometre."""
    return _mark(place.name, place)


def entries_for(pins: Sequence[Pin]) -> dict[str, list[str]]:
    """The arguments `pins` and `names` of the skills that correct."""
    return {
        "pins": [joined(pin.id, *pin.merged) for pin in pins],
        "names": [f"{pin.name[:_LONGEST_NAME]} @{pin.lat or 0:.2f},{pin.lon or 0:.2f}" for pin in pins],
    }


def recognised(places: Sequence[Place], pins: Sequence[str], names: Sequence[str] = ()) -> dict[str, str]:
    """For the id of each place that is meant, the entry of `pins` that means it. A name counts where no id is found."""
    entries = {mention: pin for pin in pins for mention in parted(pin)}
    meant = {place.id: entries[key] for place in places for key in (*place.merged, place.id) if key in entries}
    found = set(meant.values())
    missing = {_key(name): pin for pin, name in zip(pins, names, strict=False) if pin not in found}
    bearers: defaultdict[str, list[Place]] = defaultdict(list)
    for place in places if missing else ():
        for key in {_key(_mark(name, place)) for name in (place.name, *place.listing.other_names)} & missing.keys():
            bearers[key].append(place)
    return {alike[0].id: missing[key] for key, alike in bearers.items() if len(alike) == 1} | meant


def _mark(name: str, place: Place) -> str:
    return f"{name[:_LONGEST_NAME]} @{place.point.lat:.2f},{place.point.lon:.2f}"


def _key(mark: str) -> str:
    name, _, position = mark.rpartition(" @")
    return name_key(name) + position
