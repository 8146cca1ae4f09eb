"""How a request points at a place, a day, and the words that it was read from."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import ConfigDict, Discriminator, Field, WrapSerializer


def tagged_by(key: str) -> WrapSerializer:
    """Stored values leave their defaults out, but a union's tag has to stay."""
    return WrapSerializer(lambda value, dump: {key: getattr(value, key), **dump(value)})


def by_tag(union: Any, tag: str) -> dict[str, Any]:
    return {member.__dataclass_fields__[tag].default: member for member in get_args(get_args(union)[0])}


def choices_of(annotation: Any) -> list[str]:
    """The values that a field may choose among, if it is a choice."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for each in get_args(annotation) for choice in choices_of(each)]


class Strict:
    """A field that does not exist is refused, so that a client's slip is never passed over."""

    __slots__ = ()
    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)


Words = Annotated[str, Field(min_length=1, max_length=300)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Span(Strict):
    """A stretch of one of the user's messages."""

    text: Annotated[str, Field(max_length=2_000)]
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Named(Strict):
    """A place by its name, qualifier included: "Paris, Texas"."""

    kind: Literal["named"] = "named"
    name: Words
    not_ids: tuple[str, ...] = ()  # of the namesakes that the user turned down


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin(Strict):
    """A pin or stop of the thread's map. The id is enough; the rest is filled in, to know it again if ids change."""

    kind: Literal["pin"] = "pin"
    id: Words
    name: str = ""
    merged: tuple[str, ...] = ()
    lat: Annotated[float, Field(ge=-90, le=90)] | None = None
    lon: Annotated[float, Field(ge=-180, le=180)] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Position(Strict):
    """Coordinates that the user gave."""

    kind: Literal["position"] = "position"
    lat: Annotated[float, Field(ge=-90, le=90)]
    lon: Annotated[float, Field(ge=-180, le=180)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Here(Strict):
    """Where the user is."""

    kind: Literal["here"] = "here"


@dataclass(frozen=True, slots=True, kw_only=True)
class AnyOf(Strict):
    """Any place of a topic: "a garden"."""

    kind: Literal["any_of"] = "any_of"
    topic: Words


PlaceRef = Annotated[Named | Pin | Position | Here | AnyOf, Discriminator("kind"), tagged_by("kind")]

LAST_DAY = -1
DayRef = Annotated[int, Field(ge=LAST_DAY, le=366, description="From 1; -1 is the last day")] | date


def identity(place: PlaceRef | None) -> object:
    """Equal for two references to one place, as far as that shows without looking them up."""
    match place:
        case Named():
            return place.kind, place.name.casefold()
        case Pin():
            return place.kind, place.id
    return place
