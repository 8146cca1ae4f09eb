"""What a reader is given with a message, and what it makes of it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from geoagent.domain.edits import Edit
from geoagent.domain.maps import Map
from geoagent.domain.references import Pin, Span
from geoagent.domain.remarks import Remark
from geoagent.domain.request import Question, Request


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """A reading that is one step away."""

    label: Remark
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionBack:
    """The thread stays as it was. `slot` is what a bare reply fills."""

    remark: Remark
    slot: Literal["place", "pin_to_drop", "pin_to_restore", "position_of_pin", "choice"] | None = None
    pin: Pin | None = None
    choices: tuple[Choice, ...] = ()
    pending: Request | None = None  # that lacks the place, or whatever else the planner asked for


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """The circumstances of a message."""

    today: date
    locale: str = ""  # such as en-GB, where the client gave one
    request: Request | None = None  # that stands
    map: Map | None = None  # that it made
    glance: Map | None = None  # of a look around since then, which left them standing
    spoken_of: tuple[Pin, ...] = ()  # in the turn before: what "it" means
    asked: Question | None = None  # by the user, in the turn before
    question_back: QuestionBack | None = None  # of the turn before
    has_here: bool = False
    brings_files: bool = False
    brings_images: bool = False
    has_images: bool = False  # the thread is about pictures


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """With no edits and no question back, it is small talk, and `said` is the reply."""

    language: str = "en"
    edits: tuple[Edit, ...] = ()
    unread: tuple[Span, ...] = ()
    unsure: tuple[Span, ...] = ()  # words whose role is little more than a guess
    question_back: QuestionBack | None = None
    rivals: tuple[Choice, ...] = ()  # in place of `edits`, where the reader was unsure
    said: tuple[Remark, ...] = ()
    spoken_of: tuple[Pin, ...] = ()
    is_glance: bool = False  # a side question, which leaves the thread's map or plan standing
    completes: bool = False  # it answers the question back, so its edits apply to `QuestionBack.pending`
    adds_files: bool = False  # the turn's files join the thread's
