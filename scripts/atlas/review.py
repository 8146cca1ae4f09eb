"""A model's review of the derived places, in reviewed.txt.

Under a heading like those of chosen/, a line corrects the derived place of its first name that is nearest to the town,
or the best known in the country:

    8 square Concordia Square>Place de la Concorde|コンコルド広場
    - Tuileries Palace

The first gives fame, kinds and, after ">", the name to show. The second leaves out what is gone, held twice or
no sight. A position is never changed.
"""

import sys
from collections import defaultdict
from pathlib import Path

from kinds import WIDE_KINDS, read_kinds
from places import Place, sections

from geoagent.domain.geodesy import distance_km
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk

_AROUND_A_TOWN_KM = 40


def reviewed(places: list[Place], gazetteer: Gazetteer) -> list[Place]:
    by_name = defaultdict(list)
    for place in sorted(places, key=lambda one: -one.fame):
        by_name[place.names[0]].append(place)
    left_out = set()
    for name, country, lines in sections(Path(__file__).with_name("reviewed.txt")):
        town = next((one for one in gazetteer.lookup(name) if one.country == country), None) if name else None
        for line in lines:
            fame, kinds, written = ("", "", line[2:]) if line.startswith("- ") else line.split(" ", 2)
            first, *others = written.split("|")
            old, _, new = first.partition(">")
            if town:
                near = (one for one in by_name[old] if distance_km(one.point, town.point) < _AROUND_A_TOWN_KM)
                place = min(near, key=lambda one: distance_km(one.point, town.point), default=None)
            else:
                place = next((one for one in by_name[old] if one.is_in(country, gazetteer)), None)
            if place is None:
                print(f"unknown\t{line}", file=sys.stderr)
            elif not fame:
                left_out.add(place)
            else:
                _correct(place, [new or old, *others], read_kinds(kinds), int(fame) / 10)
    return [place for place in places if place not in left_out]


def _correct(place: Place, names: list[str], kinds: list[str], fame: float) -> None:
    old, *others = place.names
    place.names = [*names, *filter(has_cjk, [old]), *others]
    place.spellings.append(old)
    place.kinds, place.fame, place.is_reviewed = kinds, fame, True
    if place.precision == "region" and (kinds[0] not in WIDE_KINDS or "attractions" in kinds):
        place.precision, place.extent_km = "district", 0
