"""A tagged message, and the account of which of its marks have been used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypedDict

from geoagent.domain.locations import Area
from geoagent.domain.message import QuestionBack, Setting
from geoagent.domain.references import PlaceRef, Span
from geoagent.domain.remarks import remark
from geoagent.domain.request import Request, Source, Waypoint
from geoagent.geoparse.geoparser import Geoparser
from geoagent.reading.lexicon import Lexicon
from geoagent.reading.tagger import Tagged
from geoagent.reading.units import Unit
from geoagent.text.normalise import fold_aligned

# What a day, a time or a length can be said of.
_HOLDERS = {
    "place": ("want", "booked", "move", "daytrip", "lodging", "start", "end", "lock", "in", "also", "arrive", "depart"),
    "topic": ("want", "also", "not", "only", "meal"),
    "clock": ("start", "end", "pause", "lunch", "dinner", "transfer"),
}


class UnclearError(Exception):
    """The message cannot be acted on as it stands."""

    def __init__(self, question: QuestionBack) -> None:
        super().__init__(question.remark.code)
        self.question = question


def unclear(code: str, **facts: object) -> UnclearError:
    return UnclearError(QuestionBack(remark=remark(code, **facts)))


class Citation(TypedDict):
    source: Source
    cited: tuple[Span, ...]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Mark:
    type: str
    role: str = "aside"
    span: Span
    units: tuple[Unit, ...]
    clause: int
    sentence: int

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def folded(self) -> str:
        return fold_aligned(self.span.text)

    def has(self, name: str) -> bool:
        """Whether one of its units is of that kind or class."""
        return any(unit.kind == name or name in unit.classes for unit in self.units)

    def gap_to(self, other: "Mark") -> int:
        return max(self.span.start - other.span.end, other.span.start - self.span.end)


def cite(*marks: Mark | None) -> Citation:
    return {"source": "words", "cited": tuple(sorted({m.span for m in marks if m}, key=lambda span: span.start))}


def mark_as(mark: Mark, role: str) -> Mark:
    return replace(mark, role=role)


def marks_of(text: str, tagged: Tagged) -> Iterator[Mark]:
    for each in (each for each in tagged.stretches if each.type):
        start, end = each.units[0].start, each.units[-1].end
        span = Span(text=text[start:end], start=start, end=end)
        yield Mark(type=each.type, span=span, units=each.units, clause=each.clause, sentence=each.sentence)


@dataclass(kw_only=True)
class Utterance:
    text: str
    words: Lexicon
    setting: Setting
    geoparser: Geoparser
    tagged: Tagged
    act: str
    marks: Sequence[Mark]
    names: dict[Span, str] = field(default_factory=dict)  # as they were looked up, for all readings
    _used: set[Mark] = field(default_factory=set)
    _areas: dict[str, Area | None] = field(default_factory=dict)

    @property
    def standing(self) -> Request:
        return self.setting.request or Request()

    @property
    def homes(self) -> list[PlaceRef]:
        """Where the user has said that they live, also if that was all they said."""
        asked = self.setting.question_back
        request = self.setting.request or (asked and asked.pending) or Request()
        return [each.place for each in request.having(Waypoint) if each.role == "home"]

    def locate(self, name: str) -> Area | None:
        if name not in self._areas:
            self._areas[name] = self.geoparser.locate(name)
        return self._areas[name]

    def read_as(self, act: str, marks: Sequence[Mark]) -> "Utterance":
        return replace(self, act=act, marks=marks, _used=set())

    def find(self, kind: str, *roles: str) -> list[Mark]:
        """The unused marks of a type, in any of these roles; with no role given, in any that is part of the request."""
        fitting = (each for each in self.marks if each.type == kind and each not in self._used)
        return [each for each in fitting if (each.role in roles if roles else each.role != "aside")]

    def take(self, kind: str, *roles: str) -> list[Mark]:
        marks = self.find(kind, *roles)
        self._used.update(marks)
        return marks

    def first(self, kind: str, *roles: str) -> Mark | None:
        marks = self.find(kind, *roles)[:1]
        self._used.update(marks)
        return next(iter(marks), None)

    def flag(self, *names: str) -> Mark | None:
        return next(iter(self.take("flag", *names)), None)

    def use(self, *marks: Mark | None) -> None:
        self._used.update(filter(None, marks))

    def give_back(self, *marks: Mark) -> None:
        self._used.difference_update(marks)

    def says(self, name: str, beside: Mark | None = None) -> bool:
        """Whether a word of that class stands in the message, or in one mark's clause."""
        stretches = (each for each in self.tagged.stretches if beside is None or each.clause == beside.clause)
        return any(name in unit.classes for each in stretches for unit in each.units)

    def says_a(self, kind: str, *roles: str) -> bool:
        """Whether it has such a mark, used or not."""
        return any(each.type == kind and (each.role in roles or not roles) for each in self.marks)

    def between(self, first: Mark, second: Mark) -> list[Unit]:
        units = (unit for each in self.tagged.stretches for unit in each.units)
        return [unit for unit in units if first.span.end <= unit.start < second.span.start]

    def beside(self, holder: Mark, kind: str, *roles: str) -> Mark | None:
        """The day, time or amount that is said of `holder`. One day can serve several, as in "A and B on Friday"."""
        offered = [each for each in self.marks if each.type == kind and each.role in roles and each is not holder]
        peers = [each for each in self._holders(holder) if each.clause == holder.clause]
        own = [each for each in offered if each.clause == holder.clause]
        if len(own) == len(peers):
            found: Mark | None = own[peers.index(holder)]
        elif own:
            found = min(own, key=holder.gap_to)
            found = found if kind == "date" or min(peers, key=found.gap_to) is holder else None
        else:
            found = self._from_another_clause(holder, offered)
        self.use(found)
        return found

    def unread(self) -> tuple[Span, ...]:
        left = (each for each in self.marks if each not in self._used)
        return tuple(each.span for each in left if each.role != "aside")

    def _holders(self, holder: Mark) -> Iterator[Mark]:
        """Where a clause names a stop, its town and its topics are no rivals for the day and time."""
        is_a_stop = holder.type == "place" and holder.role not in ("in", "also")
        for each in self.marks:
            is_rival = each.type == holder.type and not (is_a_stop and each.role in ("in", "also"))
            if each is holder or (is_rival and each.role in _HOLDERS.get(each.type, ())):
                yield each

    def _from_another_clause(self, holder: Mark, offered: Sequence[Mark]) -> Mark | None:
        """One that has nothing in its own clause to be said of; or a day that opens the sentence."""
        held = [each for each in self.marks if each.role in _HOLDERS.get(each.type, ())]
        for each in sorted(offered, key=holder.gap_to):
            rivals = [other for other in held if other.clause == each.clause]
            nearest = min((*held, holder), key=lambda other: (abs(other.clause - each.clause), other.gap_to(each)))
            if not rivals and abs(each.clause - holder.clause) <= 2 and nearest.clause == holder.clause:
                return each
            leads = each.clause < holder.clause and all(each.span.start < other.span.start for other in rivals)
            if each.type == "date" and each.sentence == holder.sentence and leads and self.setting.request:
                return each
        return None
