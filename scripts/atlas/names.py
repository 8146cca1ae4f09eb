"""What well-known places are called in other languages, and for short. These names are looked up, but never shown.

names.txt is model-written. Under a country's heading, a line has the name of its best-known entry so called, and then
the others. Chinese is written there in simplified characters, and the traditional ones are made here.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from opencc import OpenCC
from places import Place, sections
from records import Records
from wording import are_akin, is_generic

from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import name_key

_HAN = re.compile(r"[\w\d]*[\u3400-\u9fff][\u3400-\u9fff\d]*", re.ASCII)
_SCRIPTS = (OpenCC("s2t"), OpenCC("s2tw"), OpenCC("t2s"))
_WELL_KNOWN = 0.6
_A_KNOWN_TOWN = 4.3  # its prominence


def add_names(places: list[Place], records: Records, gazetteer: Gazetteer) -> None:
    found: dict[Place, list[str]] = defaultdict(list)
    for place, name in (*_written(places, gazetteer), *_recorded(places, records)):
        found[place].append(name)
    for place in (one for one in places if one.fame >= _WELL_KNOWN or one in found):
        chinese = filter(_HAN.fullmatch, (*place.names, *found[place]))
        names = (*found[place], *(script.convert(name) for name in chinese for script in _SCRIPTS))
        place.translations = [name for name in dict.fromkeys(names) if _is_free(name, gazetteer)]


def _is_free(name: str, gazetteer: Gazetteer) -> bool:
    """ "Casa Blanca" would be a rival to Casablanca."""
    return all(sense.prominence < _A_KNOWN_TOWN for sense in gazetteer.senses(name))


def _written(places: list[Place], gazetteer: Gazetteer) -> Iterator[tuple[Place, str]]:
    by_name = defaultdict(list)
    for place in sorted(places, key=lambda one: -one.fame):
        by_name[place.names[0]].append(place)
    for _, country, lines in sections(Path(__file__).with_name("names.txt")):
        for first, *names in (line.split("|") for line in lines):
            if place := next((one for one in by_name[first] if one.is_in(country, gazetteer)), None):
                yield from ((place, name) for name in names)
            else:
                print(f"unknown\t{first}, {country}", file=sys.stderr)


def _recorded(places: list[Place], records: Records) -> Iterator[tuple[Place, str]]:
    """The German, French and Spanish names of its records, where no other place bears them."""
    by_title = {(record.source, record.title, record.point): record for record in records.all}
    groups = (record.same for record in records.all if record is record.same[0])
    bearers = Counter(key for same in groups for key in {name_key(record.names[0]) for record in same})
    for place in places:
        own = by_title.get((place.source, place.record, place.point))
        if not own or place.stands_at or place.has_namesakes or place.fame < _WELL_KNOWN:
            continue
        for record in own.same:
            name = record.names[0]
            is_its_own = bearers[name_key(name)] == 1 and " (" not in record.title and not is_generic(name)
            if record.language in ("de", "fr", "es") and is_its_own and are_akin(record.kind, place.kinds[0]):
                yield place, name
