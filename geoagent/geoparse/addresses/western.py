"""Place names in addresses, venues, directions and titles that are written with spaces."""

import re
from collections.abc import Iterator, Sequence

from geoagent.domain.documents import Listing
from geoagent.domain.locations import Location
from geoagent.geoparse.addresses.clues import (
    ALONE,
    LEADING,
    STATED,
    STATION,
    Clue,
    Field,
    bears_out,
    inhabited,
    is_wide,
    prominence,
)
from geoagent.geoparse.addresses.japanese import is_a_walk
from geoagent.geoparse.addresses.memo import memoised
from geoagent.geoparse.addresses.postcodes import bare_postcode
from geoagent.geoparse.addresses.words import plain, words
from geoagent.geoparse.geoparser import without_landmarks
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk, name_key, with_digits_alike

_PARTS = re.compile(r"[,;\n|()·]| [-–/] ")
_BRACKETED = re.compile(r"([^\W\d_][^,;()\d]{1,30}?) ?\(([^()]{2,30})\)")
_STATION = re.compile(r"((?:[^\W\d_][\w'’.-]* ){1,4}?)(?:[Ss]tation|Sta\.|[Ee]ki)(?!\w)")
_COMPASS = frozenset(["n", "s", "e", "w", "ne", "nw", "se", "sw", "north", "south", "east", "west"])
_DIGIT = re.compile(r"\d")
_LONGEST = 5
_MAX_PARTS = 8
_KNOWN, _FAMOUS = 4.5, 5.3  # prominence


def western_clues(text: str, field: Field, gazetteer: Gazetteer, with_guesses: bool) -> Iterator[Clue]:
    yield from _stations(text, field, gazetteer)
    if field == "address":
        yield from _address(text, field, gazetteer)
    elif field == "venue":
        yield from _address(text.partition(",")[2], field, gazetteer)
    if with_guesses and field in ("venue", "title"):
        yield from _name(text.partition(",")[0] if field == "venue" else text, field, gazetteer)


def _stations(text: str, field: Field, gazetteer: Gazetteer) -> Iterator[Clue]:
    if field == "access" and "station" not in text.lower():
        text = _PARTS.split(text)[0].strip() + " Station"
    for match in _STATION.finditer(text):
        before = match.group(1).split()
        for start in range(len(before)):
            name = " ".join([*before[start:], "Station"])
            if found := tuple(place for place in gazetteer.lookup(name) if place.precision == "station"):
                beside = field != "access" or (is_a_walk(text[match.end() :]) and is_a_walk(text[: match.start()]))
                yield Clue(words=name, candidates=found, weight=STATION, field=field, sure=True, beside=beside)
                break


def _address(text: str, field: Field, gazetteer: Gazetteer) -> Iterator[Clue]:
    """Many a word of an address is a town somewhere. It is taken for one if it is famous or the rest agrees."""
    text = _BRACKETED.sub(lambda both: _as_one_name(both, gazetteer), text) if "(" in text else text
    names: list[tuple[str, tuple[Location, ...], bool]] = []
    parts = _PARTS.split(text)[-_MAX_PARTS:]
    for index, part in enumerate(parts):
        pieces = words("postcode").split(part)
        # "1600 Pennsylvania Avenue" opens with a house number, and "75001 Paris" with a postcode.
        has_code = len(pieces) > 1 and not (index == 0 and len(parts) > 1 and not pieces[0])
        for piece in pieces:
            for name, found in _names_in(_after_the_street(piece.split()), gazetteer):
                names.append((name, found, has_code and piece.strip() == name))
    if all(is_wide(found[0]) for _, found, _ in names):
        names[:0] = _towns_with_a_postal_suffix(parts, gazetteer)
    if not names and (regions := tuple(one.location for one in gazetteer.senses(text)[:1] if one.kind == "region")):
        names.append((text, regions, True))  # such as Provence, which is no town's parent
    for name, found, has_code in names:
        others = [places for other, places, _ in names if other != name]
        sure = (
            has_code or any(_nested(found, places) for places in others) or _is_plainly_a_place(name, text, gazetteer)
        )
        yield Clue(words=name, candidates=found, weight=STATED if sure else LEADING, field=field, sure=sure)


def _as_one_name(both: re.Match[str], gazetteer: Gazetteer) -> str:
    """The bracket of "Frankfurt (Oder)" is part of its name; that of "Manchester (UK)" is not."""
    name = f"{both[1]} {both[2]}"
    return name if _lookup(name, gazetteer) else both[0]


def _towns_with_a_postal_suffix(
    parts: Sequence[str], gazetteer: Gazetteer
) -> Iterator[tuple[str, tuple[Location, ...], bool]]:
    """ "Dublin 2", "Rennes Cedex 9" and "London SW1". Only big towns have such districts, so "Linden 5" is a street."""
    for part in reversed(parts):
        bare = words("postcode").sub("", part).strip()
        name = words("postal_suffix").sub("", bare)
        least = 0.1 if "cedex" in bare.lower() else _FAMOUS if f"{name}-" in bare else _KNOWN
        if name != bare and (found := _lookup(name, gazetteer)) and prominence(found[0], gazetteer, name) >= least:
            yield name, found, True
            return


def places_called(name: str, gazetteer: Gazetteer) -> tuple[Location, ...]:
    return _lookup(name, gazetteer) if len(name) < 80 else ()


def is_all_places(text: str, gazetteer: Gazetteer) -> bool:
    """Whether it is nothing but a place and those around it, as "Worcester UK" is."""
    names = [clue.words for clue in _address(text, "address", gazetteer) if clue.sure]
    return bool(names) and name_key("".join(names)) == name_key(text)


def postcode_of(listing: Listing) -> str:
    """From its own column, or from the address, where it is no house number."""
    if listing.postcode:
        return plain(listing.postcode).upper().strip("〒 ")
    address = plain(listing.address)
    opens_with_a_street = is_a_street(address.partition(",")[0]) or address.count(",") > 1
    codes = [code for code in words("postcode").finditer(address) if code.start() or not opens_with_a_street]
    return bare_postcode(codes[-1][0]) if codes else ""


def is_a_street(text: str) -> bool:
    """A house number, with a word for a street."""
    tokens = [token.strip(".,") for token in text.split()]
    has_number = len(tokens) > 1 and (tokens[0][:1].isdigit() or tokens[-1][:1].isdigit())
    kinds = ("street_last", "street_first", "street_ending")
    return has_number and any(words(kind).fullmatch(token) for kind in kinds for token in tokens)


def _nested(ours: Sequence[Location], theirs: Sequence[Location]) -> bool:
    """Whether one of ours lies in one of theirs, or the reverse, or they are a suburb and its city."""
    for inner, outer in ((ours, theirs), (theirs, ours)):
        ids = {place.id for place in outer}
        if any(not ids.isdisjoint(place.parents) for place in inner):
            return True
    return any(bears_out(one, other) for one in ours[:5] for other in theirs[:5] if one.id != other.id)


def _is_plainly_a_place(name: str, address: str, gazetteer: Gazetteer) -> bool:
    if name.isupper() and len(name) <= 3:
        return f", {name}" in address or f"({name})" in address
    senses = gazetteer.senses(name) or gazetteer.senses(words("admin_suffix").sub("", name))
    fame = max((sense.prominence for sense in senses if sense.form in ("main", "short")), default=0.0)
    if "common" in gazetteer.word_classes(name):
        before, _, last = address.strip().rpartition(", ")
        follows_a_street = last == name and any(map(is_a_street, before.split(", ")))
        return fame >= _FAMOUS or (fame >= _KNOWN and name == last) or (fame > 0 and follows_a_street)
    return (
        fame >= _KNOWN
        or (bool(senses) and name == address.strip())
        or (fame > 0 and address.strip().endswith(name))
        or any(one.prominence >= _KNOWN for one in senses if one.form == "other")
    )


def _after_the_street(tokens: list[str]) -> list[str]:
    bare = [token.strip(".") for token in tokens]
    for index in range(len(tokens) - 1, 0, -1):
        if words("street_last").fullmatch(bare[index]) and not words("street_first").fullmatch(bare[0]):
            is_saint = bare[index].lower() == "st" and index < len(tokens) - 1 and not bare[0][:1].isdigit()
            if bare[index - 1].isdigit() or is_saint:
                continue
            rest = tokens[index + 1 :]
            rest = rest[1:] if rest and len(rest[0]) < 3 and rest[0].lower() in _COMPASS else rest
            return [] if all(token.lower() in _COMPASS for token in rest) else rest
    return [] if any(words("street_first").fullmatch(token) for token in bare[:2]) else tokens


def _names_in(tokens: list[str], gazetteer: Gazetteer) -> Iterator[tuple[str, tuple[Location, ...]]]:
    """The names that make up a part, such as "Portland OR". A part that ends in a town's name only is a street."""
    names: list[tuple[str, tuple[Location, ...]]] = []
    end = len(tokens)
    while end:
        for start in range(max(0, end - _LONGEST), end):
            if found := _lookup(" ".join(tokens[start:end]), gazetteer):
                names.append((" ".join(tokens[start:end]), found))
                end = start
                break
        else:
            break
    if len(names) > 1 and not _nested(names[0][1], names[1][1]):
        return
    if end == 0 or len(names) > 1 or tokens[end - 1][-1].isdigit():
        yield from reversed(names)


def _lookup(name: str, gazetteer: Gazetteer) -> tuple[Location, ...]:
    if (
        len(name) < 2
        or not name.lstrip("'’")[:1].isalpha()
        or has_cjk(name)
        or any(letter.isdigit() for letter in name)
    ):
        return ()
    found = inhabited(name, gazetteer, with_codes=name.isupper())
    if name.isupper() and (country := gazetteer.get(f"country:{name}")) and country not in found:
        found += (country,)
    if not found and (county := re.fullmatch(r"(?:Co\.?|County) (.+)", name)):
        found = tuple(filter(is_wide, inhabited(f"County {county[1]}", gazetteer) or inhabited(county[1], gazetteer)))
    return found or inhabited(words("admin_suffix").sub("", name), gazetteer)


def _name(text: str, field: Field, gazetteer: Gazetteer) -> Iterator[Clue]:
    core = words("edition").sub(" ", text) if words("sign_of_an_edition").search(text) else text
    core = " ".join((words("event").sub(" ", core) if _names_an_event(with_digits_alike(core)) else core).split())
    if found := _lookup(core, gazetteer):
        yield Clue(words=core, candidates=found, weight=ALONE, field=field)
        return
    # In a title every word has a capital, so the geoparser passes over the town in "Bristol Balloon Fiesta".
    two, one = (" ".join(core.split()[:length]).removesuffix("'s") for length in (2, 1))
    names = [one] if _is_well_known(one, gazetteer) else []
    if (names or not _DIGIT.search(two)) and _is_well_known(two, gazetteer):  # with a digit it is never looked up
        names = [two]
    for name in dict.fromkeys([*names, *(toponym.name for toponym in without_landmarks(gazetteer).parse(text))]):
        following = text.partition(name)[2].lower().split()[:1]
        is_long = any(word.startswith("river") or words("street_last").fullmatch(word) for word in following)
        if not is_long and (found := _lookup(name, gazetteer)):
            yield Clue(words=name, candidates=found, weight=LEADING, field=field)


@memoised
def _names_an_event(title: bytes) -> bool:
    return bool(words("event").search(title.decode("utf-8", "surrogatepass")))


@memoised
def _is_well_known(name: str, gazetteer: Gazetteer) -> bool:
    least = _FAMOUS if gazetteer.word_classes(name) else _KNOWN
    senses = gazetteer.senses(name)[:2]
    return any(
        one.kind in ("town", "ward", "district") and one.form != "other" and one.prominence >= least for one in senses
    )
