"""Place names in running text, and one name as a user types it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from geoagent.domain.locations import Area, Location
from geoagent.domain.quick_init import quick_init
from geoagent.geoparse.names.candidates import VETO, Candidate
from geoagent.geoparse.names.locator import Locator
from geoagent.geoparse.names.opinions import weigh_in
from geoagent.geoparse.names.phrases import GAPS_AND_RUNS, Name, RunReader
from geoagent.geoparse.names.resolution import resolve
from geoagent.geoparse.names.senses import home_countries, landmark_senses, nearness
from geoagent.geoparse.names.spaced import spaced_candidates
from geoagent.geoparse.names.unspaced import UnspacedReader, unspaced_phrases
from geoagent.geoparse.names.vocabulary import weights
from geoagent.ports.gazetteer import Gazetteer, Landmarks, Sense, Spellings
from geoagent.ports.recogniser import Recogniser
from geoagent.text.normalise import has_cjk

_PASSAGE = 12_000  # characters whose names are resolved together
_REMEMBERED_RUNS = 30_000
_FAMOUS, _WORLD_FAMOUS = 0.8, 0.9
_CITY = 5.0  # as a prominence
_APPROXIMATE = 0.7  # the confidence left where only the town of "Narita Airport" is known


@quick_init
@dataclass(frozen=True, slots=True, kw_only=True)
class Toponym:
    """A place name in a text. `name` is `text[start:end]`."""

    start: int
    end: int
    name: str
    location: Location
    rivals: tuple[Location, ...] = ()
    confidence: float = 1.0


@dataclass(slots=True)
class _Memory:
    readings: dict[str, Sequence[Name]] = field(default_factory=dict)  # replaced and never emptied, as threads share it


@dataclass(frozen=True, slots=True)
class Geoparser:
    """It remembers how it read each run of capitalised words, so make another when the landmarks change."""

    gazetteer: Gazetteer
    landmarks: Sequence[Landmarks] = ()
    recogniser: Recogniser | None = None
    spellings: Spellings | None = None
    _memory: _Memory = field(default_factory=_Memory, init=False, compare=False, repr=False)

    def locate(self, name: str, near: Area | None = None) -> Area | None:
        """The area that a name means, or None. Its `asked_as` is the name as given, which shows a corrected typo."""
        return Locator(self.gazetteer, self.landmarks, near, self.spellings).locate(name)

    def near_spellings(self, name: str) -> tuple[Location, ...]:
        """What a name that `locate` does not know may have meant."""
        return Locator(self.gazetteer, self.landmarks, None, self.spellings).near_spellings(name)

    def parse(self, text: str, near: Area | None = None) -> tuple[Toponym, ...]:
        """The place names of a text, in order and never overlapping. `near` favours the places in or by an area."""
        found: list[Toponym] = []
        for offset, passage in _passages(text):
            found += self._toponyms(passage, offset, near)
        return tuple(found)

    def _toponyms(self, text: str, offset: int, near: Area | None) -> Iterator[Toponym]:
        is_mixed = not text.isascii() and has_cjk(text)
        candidates = self._candidates(text, is_mixed, near)
        homes = home_countries(self.gazetteer, "unspaced" if is_mixed else "spaced")
        choices = resolve(candidates, homes, partial(nearness, near=near, gazetteer=self.gazetteer) if near else None)
        position, slack = 0, weights("support")["slack"]
        for candidate in candidates:
            choice = choices.get(candidate.key)
            if choice is None or candidate.start < position:
                continue
            if candidate.own_bar >= VETO or (
                candidate.own_bar and choice.score + slack < candidate.bar + candidate.own_bar
            ):
                continue
            position = candidate.end
            yield Toponym(
                start=offset + candidate.start,
                end=offset + candidate.end,
                name=text[candidate.start : candidate.end],
                location=choice.location,
                rivals=choice.rivals,
                confidence=choice.confidence if candidate.is_exact else min(choice.confidence, _APPROXIMATE),
            )

    def _candidates(self, text: str, is_mixed: bool, near: Area | None) -> list[Candidate]:
        if len(self._memory.readings) > _REMEMBERED_RUNS:
            self._memory.readings = {}
        pieces, readings = GAPS_AND_RUNS(text), {} if near else self._memory.readings
        unread = set(pieces[1::2]).difference(readings)
        landmarks = {}
        if unread or is_mixed:
            reader = RunReader(self.gazetteer, unread, readings)
            phrases = reader.phrases | unspaced_phrases(text) if is_mixed and self.landmarks else reader.phrases
            known = landmark_senses(self.landmarks, phrases, near.box if near else None)
            landmarks = {name: senses for name, senses in known.items() if self._is_telling(name, senses[0], near)}
            reader.read(landmarks)
        candidates = spaced_candidates(text, pieces, readings)
        if self.recogniser and candidates and not is_mixed:
            weigh_in(self.recogniser.entities(text), candidates)
        if is_mixed:
            candidates += UnspacedReader(text, self.gazetteer, landmarks).candidates()
            candidates.sort(key=lambda candidate: candidate.start)
        return candidates

    def _is_telling(self, name: str, landmark: Sense, near: Area | None) -> bool:
        """Out of context, "the Science Museum" could be anywhere, and "Dresden Zoo" is best known by its town."""
        place = landmark.location
        if not place.fame or has_cjk(name) or (near and near.box.contains(place.point)):
            return True
        words = name.split()
        if all("common" in self.gazetteer.word_classes(word) for word in words):
            return place.fame >= _WORLD_FAMOUS and len(words) > 1
        has_a_town = any(sense.prominence >= _CITY for word in words for sense in self.gazetteer.senses(word)[:1])
        return not has_a_town or len(words) == 1 or place.fame >= _FAMOUS


@lru_cache(2)
def without_landmarks(gazetteer: Gazetteer) -> Geoparser:
    return Geoparser(gazetteer)


def _passages(text: str) -> Iterator[tuple[int, str]]:
    """Cuts a long text at the ends of paragraphs, else of sentences, else of words."""
    start = 0
    while len(text) - start > _PASSAGE:
        cuts = (text.rfind(mark, start + _PASSAGE // 2, start + _PASSAGE) for mark in ("\n", "。", "; ", ". ", " "))
        end = next((cut + 1 for cut in cuts if cut > 0), start + _PASSAGE)
        yield start, text[start:end]
        start = end
    yield start, text[start:]
