"""Questions about a pin, a day of the plan, or a named place. They change nothing."""

from typing import Literal, cast

from geoagent.domain import request as rq
from geoagent.domain.references import Named, PlaceRef
from geoagent.reading import searches, wishes
from geoagent.reading.days import day_of, periods_of
from geoagent.reading.hours import hours_of
from geoagent.reading.places import qualified, references
from geoagent.reading.utterance import Utterance, cite

_ABOUT = {"ask_about": "details"}


def question_of(act: str, said: Utterance) -> rq.Question:
    about = cast(Literal["when"], _ABOUT.get(act, act.removeprefix("ask_")))
    if act in ("ask_which", "ask_count"):
        return _about_the_pins(about, said)
    marks = said.take("place")
    subjects = [mark for mark in marks if mark.role not in ("in", "town", "home")] or marks
    places: list[PlaceRef] = [place for mark in subjects for place in references(mark, said, pins=True)]
    if all(isinstance(place, Named) for place in places):
        places = [place for mark, place in qualified(marks, said) if mark in subjects] or places
    if not places and act != "ask_day":
        places = list(said.setting.spoken_of)
    days = said.take("date", "on", "when") or said.take("date")
    day, clock = (
        min(days, key=lambda each: min(map(each.gap_to, subjects), default=0), default=None),
        said.first("clock"),
    )
    said.take("flag")
    said.take("topic")
    return rq.Question(about=about, places=tuple(places), on=day_of(day, said), at=hours_of(clock, said).at)


def _about_the_pins(about: Literal["when"], said: Utterance) -> rq.Question:
    origins = [
        place
        for mark in said.take("place", "near", "from", "to", "lodging", "home")
        for place in references(mark, said, pins=True)
    ]
    inside = qualified(said.take("place", "in", "only"), said)
    found = [
        *wishes.ranks(said),
        *wishes.demands(said),
        *wishes.timing(said, for_events=not said.find("flag", "open")),
        *wishes.reach(said),
        *wishes.interests(said.take("topic", "want", "only"), said),
        *periods_of(said.take("date", "when", "on"), said),
        *(rq.Where(place=place, relation="only", **cite(mark)) for mark, place in inside),
    ]
    list(searches.units(said))
    return rq.Question(about=about, places=tuple(origins), wishes=tuple(found))
