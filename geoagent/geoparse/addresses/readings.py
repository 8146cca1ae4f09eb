"""The places that a listing's own words could mean, each scored by how many of those words agree with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import PRECISIONS, Location
from geoagent.geoparse.addresses.clues import (
    BURIED,
    LEADING,
    STATION,
    Clue,
    Field,
    bears_out,
    encloses,
    is_former,
    is_wide,
    prominence,
)
from geoagent.geoparse.addresses.japanese import japanese_clues
from geoagent.geoparse.addresses.memo import memoised
from geoagent.geoparse.addresses.western import is_all_places, western_clues
from geoagent.geoparse.addresses.words import plain
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.normalise import has_cjk, with_digits_alike

_MAX_CLUES = 8
_FEW = 4
_CITY = 5.0  # prominence
_MAX_CANDIDATES = 20
_MAX_READINGS = 16
_DIGIT = re.compile(r"\d")
_BLOCK_NUMBER = re.compile(r"(?<=[一-龥ぁ-ヺ])[\d\-‐−－ー]*\d[^駅市区町村]*$")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]{3}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    location: Location  # the finest position that this reading allows
    frame: Location  # the town or region that it lies in, as far as the listing says
    score: float
    clues: tuple[Clue, ...]  # those that agree with it

    @property
    def is_stated(self) -> bool:
        return any(clue.sure for clue in self.clues)


@memoised
def clues_in(text: str, field: Field, gazetteer: Gazetteer, with_guesses: bool = True) -> tuple[Clue, ...]:
    text = plain(text)
    found: list[Clue] = []
    if has_cjk(text):
        found += japanese_clues(text, field, gazetteer, with_guesses)
    if not has_cjk(text) or (field == "address" and _LATIN_WORD.search(text)):
        found += western_clues(text, field, gazetteer, with_guesses) if text else ()
    unique = list({clue.words: clue for clue in reversed(found)}.values())[::-1]
    if field == "access":
        unique.sort(key=lambda clue: not clue.beside)
        unique[1:] = [replace(clue, weight=BURIED, beside=False) for clue in unique[1:3]]
    return tuple(unique[:_MAX_CLUES])


def unnumbered(address: str) -> str:
    """What the addresses of one street have in common, so that they are read once."""
    return _without_block_number(with_digits_alike(address[:300]))


@memoised
def _without_block_number(masked: bytes) -> str:
    return _BLOCK_NUMBER.sub("", _DIGIT.sub("1", masked.decode("utf-8", "surrogatepass")))


def title_clues(listing: Listing, gazetteer: Gazetteer) -> tuple[Clue, ...]:
    titles = (listing.name, *listing.other_names[:1])
    return tuple(clue for title in titles for clue in clues_in(title, "title", gazetteer))


def read_listing(listing: Listing, gazetteer: Gazetteer) -> tuple[Reading, ...]:
    """Best first. Each is in a different place."""
    is_its_address = listing.name == listing.address and listing.name.isascii() and "," in listing.name
    names = () if is_its_address else (listing.name, *listing.other_names[:1])
    titles = tuple(name for name in names if clues_in(name, "title", gazetteer))  # so that rows share one reading
    return _read(
        titles, listing.venue, unnumbered(listing.address), listing.access, listing.description[:80], gazetteer
    )


@memoised
def _read(
    titles: tuple[str, ...], venue: str, address: str, access: str, description: str, gazetteer: Gazetteer
) -> tuple[Reading, ...]:
    if venue and not address and _is_an_area(venue, gazetteer):
        address, venue = venue, ""
    clues = [*clues_in(address, "address", gazetteer), *clues_in(venue, "venue", gazetteer)]
    has_town = any(clue.frames and not is_wide(clue.candidates[0]) for clue in clues)
    clues += clues_in(access, "access", gazetteer)
    if not (has_town and any(clue.weight == STATION and clue.beside for clue in clues)):
        clues += [clue for title in titles for clue in clues_in(title, "title", gazetteer)]
    if not any(clue.sure and not is_wide(clue.candidates[0]) for clue in clues):
        clues += [replace(clue, sure=False) for clue in clues_in(description, "description", gazetteer)[:2]]
    return weigh(clues, gazetteer)


def _is_an_area(venue: str, gazetteer: Gazetteer) -> bool:
    """A column called "location" may hold a region or a city. Halls are named after lesser towns: Olympia, Apollo."""
    if has_cjk(venue) or not is_all_places(plain(venue), gazetteer):
        return False
    first, *others = clues_in(venue, "address", gazetteer)
    return (
        bool(others) or is_wide(first.candidates[0]) or prominence(first.candidates[0], gazetteer, first.words) >= _CITY
    )


def weigh(clues: Sequence[Clue], gazetteer: Gazetteer) -> tuple[Reading, ...]:
    # A title often repeats the venue, which makes it no truer.
    clues = _narrowed(
        [one for one in clues if one.sure or one is max((c for c in clues if c.words == one.words), key=_rank)]
    )
    places = {place.id: place for clue in reversed(clues) for place in clue.candidates}
    backing = {key: tuple(clue for clue in clues if _backs(clue, place)) for key, place in places.items()}
    framed = any(clue.frames for clue in clues)
    fames = {place.id: prominence(place, gazetteer, clue.words) for clue in clues for place in clue.candidates}
    scores = {key: _score(place, fames[key], backing[key], framed) for key, place in places.items()}
    readings: list[Reading] = []
    for key in sorted(places, key=lambda key: -scores[key])[:_MAX_READINGS]:
        if not any(_one_place(places[key], at) for earlier in readings for at in (earlier.frame, earlier.location)):
            location, frame = _finest(places[key], backing[key], backing)
            readings.append(Reading(location=location, frame=frame, score=scores[key], clues=backing[key]))
    return tuple(readings)


def _rank(clue: Clue) -> tuple[bool, float, bool]:
    return clue.sure, clue.weight, clue.field != "title"


def _narrowed(clues: Sequence[Clue]) -> list[Clue]:
    """Without the namesakes that cannot win. Of three hundred 本町, the one in the stated town is enough."""
    frames = [clue for clue in clues if clue.frames]
    narrowed: list[Clue] = []
    for clue in clues:
        candidates = clue.candidates
        for frame in frames if len(candidates) > _FEW else ():
            ids = {place.id for place in frame.candidates} if frame is not clue else set()
            candidates = tuple(place for place in candidates if not ids.isdisjoint(place.parents)) or candidates
        if not clue.sure and frames and candidates is clue.candidates:
            candidates = candidates[:_FEW]
        narrowed.append(
            clue if len(clue.candidates) <= _FEW else replace(clue, candidates=candidates[:_MAX_CANDIDATES])
        )
    return narrowed


def _backs(clue: Clue, place: Location) -> bool:
    if clue.sure or clue.field == "description":
        return any(bears_out(witness, place) for witness in clue.candidates)
    # A word that merely spells a prefecture's name must not count for every town in it.
    return any(bears_out(one, place) for one in clue.candidates if not is_wide(one) or one.id == place.id)


def _score(place: Location, fame: float, clues: Sequence[Clue], framed: bool) -> float:
    """Prominence settles ties, and guesses add up, but neither outvotes an address. A town goes before its region."""
    fame = 0.5 * max(0.0, min(fame, 7.0) - is_former(place) - 3) * (0.5 if place.precision == "region" else 1)
    ignores_frame = framed and not any(clue.sure for clue in clues)
    return sum(clue.weight for clue in clues) + fame - 2.0 * ignores_frame


def _one_place(place: Location, other: Location) -> bool:
    if is_wide(place) or is_wide(other):
        return bears_out(place, other) or bears_out(other, place)
    return bears_out(place, other) or distance_km(place.point, other.point) < 2


def _finest(anchor: Location, clues: Sequence[Clue], backing: dict[str, tuple[Clue, ...]]) -> tuple[Location, Location]:
    """The finest position near `anchor` that lies in everything stated, and the smallest stated place around it."""
    stated = [clue for clue in clues if clue.frames]
    frames = [one for clue in stated for one in clue.candidates if not is_wide(one) and bears_out(one, anchor)]
    frame = max(frames, key=lambda place: (not is_former(place), len(place.parents)), default=anchor)
    naming = [clue for clue in clues if anchor in clue.candidates]  # one "Osaka" is not also a district within it
    options = [
        (PRECISIONS.index(place.precision), is_former(place), -len(place.parents), -clue.weight, place)
        for clue in clues
        if clue.beside and (clue.sure or clue.weight >= LEADING)
        for place in clue.candidates
        if bears_out(place, anchor)
        and all(each in backing[place.id] for each in stated)
        and (clue.sure or not frames or encloses(frame, place))
        and (place == anchor or naming != [clue] or is_wide(anchor))
    ]
    if not options:
        return (frame if frame.precision != "station" else replace(frame, precision="town")), frame
    best = min(options, key=lambda option: option[:4])[4]
    return (anchor if is_wide(best) else best), frame
