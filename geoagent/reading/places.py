"""From the words of a place to a reference that a planner can look up."""

import re
from collections.abc import Sequence
from typing import cast

from geoagent.domain.locations import Area, Direction
from geoagent.domain.references import Here, Named, PlaceRef, Position
from geoagent.domain.request import Waypoint, Where
from geoagent.reading.amounts import point_in
from geoagent.reading.pins import is_numbered, is_pronoun, pins_meant, telling_words
from geoagent.reading.units import Unit
from geoagent.reading.utterance import Mark, Utterance, unclear
from geoagent.text.normalise import fold_aligned, has_cjk
from geoagent.text.spellings import other_spellings

_WIDE = ("town", "region", "country")
_TAILS = re.compile(r"(?:(?<=駅)(?:前|[東西南北]口|構内|ビル)|(?<=..)[間内]|(?<=[一-鿿])ー|'s|(?<=..)[도시역])$")
_STRAY = re.compile(r"(?: [a-z]|,? the (?:country|city|town))$")
_POINTING = ("not", "seen", "keep", "move", "swap", "old", "lock", "unlock", "before", "after", "wrong", "booked")
_AWAY = ("outside", "home")
_A_CITY = 100_000  # people
_FAMOUS = 300_000  # people: a town this big is not taken for its namesake in the town named next


def references(mark: Mark, said: Utterance, *, pins: bool | None = None) -> list[PlaceRef]:
    """One, or several for "2-4". `pins` says whether a name may be a pin's; by default its role does."""
    if point := point_in(mark.folded):
        return [Position(lat=point.lat, lon=point.lon)]
    if mark.has("home") and all(unit.classes and unit.kind != "name" for unit in mark.units):
        return [_home(mark, said)]
    if (
        (mark.has("here") or mark.has("near") or mark.has("self"))
        and all(unit.classes for unit in mark.units)
        and not mark.has("it")
    ):
        return [Here()]
    is_pointing = is_numbered(mark, said) or is_pronoun(mark)
    if (is_pointing or (mark.role in _POINTING if pins is None else pins)) and (found := pins_meant(mark, said)):
        return list(found)
    if is_pronoun(mark):
        return _spoken_of(mark, said)
    return [Named(name=name_of(mark, said))]


def reference(mark: Mark, said: Utterance, *, pins: bool | None = None) -> PlaceRef:
    if found := references(mark, said, pins=pins):
        return found[0]
    raise unclear("read_which_place", words=mark.text)


def name_of(mark: Mark, said: Utterance) -> str:
    if mark.span not in said.names:
        said.names[mark.span] = _at_home(_known_spelling(mark, said), said)
    return said.names[mark.span]


def _at_home(name: str, said: Utterance) -> str:
    """In Japanese, a city of Japan comes before a bigger namesake abroad: 松江 is Matsue, not Songjiang."""
    area = said.locate(name) if said.words.language == "ja" and has_cjk(name) else None
    rivals = area.rivals if area and area.anchor.country != "JP" else ()
    return next((each.local_name for each in rivals if each.country == "JP" and each.population >= _A_CITY), "") or name


def _known_spelling(mark: Mark, said: Utterance) -> str:
    """That under which the geoparser knows it; else as it was written."""
    if implied := next((u.value for u in mark.units if u.kind == "name" and u.value and not u.value.isascii()), None):
        return implied
    written = " ".join(mark.text.split()).strip("\"'「」『』“” ,、")[:200] or mark.text[:200]
    sideless = [unit for unit in mark.units if "side" not in unit.classes and "of" not in unit.classes[:1]]
    bare = said.text[sideless[0].start : sideless[-1].end] if sideless and mark.has("side") else telling_words(mark)
    named = [unit for unit in mark.units if unit.kind != "stop" and not (unit.classes and unit.kind == "word")]
    core = said.text[named[0].start : named[-1].end] if named else ""
    stems = list(
        dict.fromkeys(
            (
                *_with_the_next_word(mark, said),
                written,
                bare,
                _TAILS.sub("", bare),
                bare.replace("の", ""),
                core,
                _STRAY.sub("", bare),
            )
        )
    )
    others = [other for stem in stems if has_cjk(stem) for other in other_spellings(stem)]
    titled = [stem.title() for stem in stems if stem.islower()]  # in lower case, "fez" is a hat
    return next((each for each in (*stems, *titled, *others) if each and said.locate(each)), written)


def _with_the_next_word(mark: Mark, said: Utterance) -> list[str]:
    """A word that means nothing may be the misspelt end of the name before it."""
    unmarked = (each.units[0] for each in said.tagged.stretches if not each.type)
    after = next((unit for unit in unmarked if unit.start == mark.span.end + 1), None)
    is_unknown = after and "in_dictionary_" in after.traits and not after.classes and after.word.isascii()
    return [said.text[mark.span.start : after.end]] if after and is_unknown and said.words.language == "en" else []


def area_of(place: PlaceRef, said: Utterance) -> Area | None:
    return said.locate(place.name) if isinstance(place, Named) else None


def is_wide(place: PlaceRef, said: Utterance) -> bool:
    """A town or more, and so somewhere to be rather than something to see."""
    area = area_of(place, said)
    return area is not None and area.anchor.precision in _WIDE


def is_a_city(place: PlaceRef, said: Utterance) -> bool:
    """So big that its name cannot mean a sight, as "the Orsay" and "Versailles" do."""
    area = area_of(place, said)
    if area is None or not is_wide(place, said):
        return False
    return area.anchor.population >= _A_CITY or (not area.anchor.population and area.anchor.precision != "town")


def has_an_inside(place: PlaceRef, said: Utterance) -> bool:
    area = area_of(place, said)
    return area is not None and area.anchor.precision in (*_WIDE, "district")


def direction_of(mark: Mark, said: Utterance) -> Direction | None:
    """As in "north of Sendai", "northern Italy" and 仙台より北; but South Africa is a name."""
    start, end = max(0, mark.span.start - 20), mark.span.end + 5
    start, end = (mark.span.start, end) if has_cjk(mark.text) else (start, mark.span.end)
    is_whole = name_of(mark, said) == mark.text
    taken = {at for each in said.marks if each is not mark or is_whole for at in range(each.span.start, each.span.end)}
    for found in said.words.tags.find(fold_aligned(said.text[start:end])):
        sides = [tag.removeprefix("side:") for tag in found.meaning if tag.startswith("side:")]
        gap = said.text[start + found.end : mark.span.start]
        if sides and start + found.end - 1 not in taken and len(gap.split()) <= 2 and "," not in gap:
            return cast(Direction, sides[0])
    return None


def qualified(marks: Sequence[Mark], said: Utterance) -> list[tuple[Mark, PlaceRef]]:
    """The places in order. One that only says where its neighbour is, as Texas does for Paris, joins it."""
    found: list[tuple[Mark, PlaceRef]] = []
    beside = said.find("place", "aside", "meant", "town") if marks else []
    for mark in sorted({*marks, *beside}, key=lambda each: each.span.start):
        for place in references(mark, said) if mark in marks else [Named(name=mark.text[:200])]:
            if found and (joined := _joined(*found[-1], mark, place, said)):
                said.use(mark)
                found[-1] = found[-1][0] if joined[0] not in marks else joined[0], joined[1]
            elif mark in marks:
                found.append((mark, place))
    return _credible(found, said)


def _credible(places: list[tuple[Mark, PlaceRef]], said: Utterance) -> list[tuple[Mark, PlaceRef]]:
    """Beside a real name, ordinary words and "Italian" are left unread rather than taken for a hamlet or a country."""
    named = [(mark, place) for mark, place in places if isinstance(place, Named) and not mark.has("home")]
    plain: list[tuple[Mark, PlaceRef]] = [
        (mark, place)
        for mark, place in named
        if all(map(is_plain, mark.units))
        or (any("is_demonym" in unit.traits for unit in mark.units) and mark.has("stop"))
    ]
    if len(plain) == len(places):
        plain = [each for each in plain if all(unit.classes for unit in each[0].units) and not area_of(each[1], said)]
    said.give_back(*(mark for mark, _ in plain))
    return [each for each in places if each not in plain]


def is_plain(unit: Unit) -> bool:
    is_a_word = (
        unit.kind == "topic"
        or bool(unit.classes)
        or any(each.startswith("in_dictionary_common") for each in unit.traits)
    )
    is_a_person = "other_person" in unit.classes
    return (
        is_a_person
        or (unit.kind == "number" and not unit.word.isdecimal())
        or "is_demonym" in unit.traits
        or (is_a_word and unit.kind != "name" and not {"renown_2", "renown_3"} & {*unit.traits})
    )


def narrowest(places: list[tuple[Mark, PlaceRef]], said: Utterance) -> list[tuple[Mark, PlaceRef]]:
    """Without a country or region that only holds others of them: "a week in Japan, Tokyo then Kyoto"."""
    areas = [area_of(place, said) for _, place in places]
    held = {parent for area in areas if area for parent in area.anchor.parents}
    wholes = [[area.anchor, *area.members] if area and area.anchor.precision in _WIDE[1:] else [] for area in areas]
    is_holder = [any(part.id in held - {*whole[0].parents} for part in whole) for whole in wholes]
    return [each for each, holds in zip(places, is_holder, strict=True) if not holds]


def _joined(first: Mark, one: PlaceRef, second: Mark, other: PlaceRef, said: Utterance) -> tuple[Mark, PlaceRef] | None:
    gap = said.between(first, second)
    if not (isinstance(one, Named) and isinstance(other, Named)) or any("and" in unit.classes for unit in gap):
        return None
    if len(gap) > 1 or any(unit.kind != "stop" and not {"in", "of"} & {*unit.classes} for unit in gap):
        return None
    for mark, inner, outer in ((first, one, other), (second, other, one)):
        name, container = f"{inner.name}, {outer.name}", said.locate(outer.name)
        area, alone = said.locate(name), said.locate(inner.name)
        if not (area and container) or area.anchor.id == container.anchor.id:
            continue
        is_another = alone is not None and alone.anchor.id != area.anchor.id and alone.anchor.population > _FAMOUS
        is_clear = container.anchor.precision in ("region", "country") and area.anchor.precision in _WIDE
        if area.anchor.extent_km <= container.anchor.extent_km and (is_clear or not is_another):
            return mark, Named(name=name)
    return None


def _home(mark: Mark, said: Utterance) -> PlaceRef:
    """Where the user said that they live, now or earlier; else where they are."""
    told = (reference(each, said) for each in said.marks if each.role == "home" and not each.has("home"))
    if place := next(told, None) or next(
        iter(said.homes), Here() if said.setting.has_here or mark.role == "home" else None
    ):
        return place
    raise unclear("read_which_place", words=mark.text)


def _spoken_of(mark: Mark, said: Utterance) -> list[PlaceRef]:
    """ "There" is the place named before it, or else the thread's."""
    earlier = [each for each in said.marks if each.type == "place" and each.span.end <= mark.span.start]
    if earlier:
        said.use(earlier[-1])
        return references(earlier[-1], said, pins=False)
    wishes = (wish for wish in said.standing.wishes if isinstance(wish, Where | Waypoint))
    places = [wish.place for wish in wishes if (wish.relation if isinstance(wish, Where) else wish.role) not in _AWAY]
    return places[-1:] if mark.role not in _POINTING else []
