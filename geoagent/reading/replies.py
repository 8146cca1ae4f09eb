"""A bare reply to a question back: "Kyoto", "3", "the second", "yes"."""

from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.message import Choice, Message, QuestionBack
from geoagent.reading import searches
from geoagent.reading.amounts import numbers_in
from geoagent.reading.map_changes import adding, left_out, restored
from geoagent.reading.places import qualified, reference
from geoagent.reading.trips import trip_wishes
from geoagent.reading.utterance import Utterance, cite, mark_as
from geoagent.text.dates.periods import find_period
from geoagent.text.normalise import fold_aligned

_SHORT = 6  # units


def completion(asked: QuestionBack, said: Utterance) -> Message | None:
    """None where the message is about something else."""
    if asked.slot == "choice":
        choice = _chosen(asked.choices, said)
        return Message(edits=choice.edits) if choice else None
    places = [mark for mark in said.marks if mark.type == "place"]
    if (
        not places
        or said.find("topic", "want")
        or (said.act in ("trip", "route", "measure") and len(said.tagged.stretches) > _SHORT)
    ):
        return None
    if asked.slot == "place" and asked.pending:
        return Message(edits=tuple(adding(_places_for(asked.pending, said))), completes=True)
    if asked.slot == "position_of_pin" and asked.pin:
        said.use(places[-1])
        wish = rq.Relocation(pin=asked.pin, to=reference(places[-1], said, pins=False), **cite(places[-1]))
        return Message(edits=(ed.Add(wish=wish),))
    if (
        asked.slot in ("pin_to_drop", "pin_to_restore")
        and len(said.marks) == len(places)
        and len(said.tagged.stretches) <= len(places) * 2
    ):
        said.use(*places)
        role, read = ("not", left_out) if asked.slot == "pin_to_drop" else ("restore", restored)
        return Message(edits=tuple(read(replace(said, marks=[mark_as(mark, role) for mark in places]))))
    return None


def _places_for(pending: rq.Request, said: Utterance) -> list[rq.Wish]:
    if pending.goal in ("search", "trip", "around"):
        found = trip_wishes(said) if pending.goal == "trip" and said.find("place", "in") else []
        return found or searches.areas(said)
    taken = {each.role for each in pending.having(rq.Waypoint)}
    places = qualified(said.take("place") or said.take("place", "aside"), said)
    lacking = [role for role in ("from", "to") if role not in taken] if pending.goal in ("route", "measure") else []
    lacking = ["from"] if pending.goal == "compare" and "from" not in taken else lacking
    roles = iter(lacking)
    return [rq.Waypoint(place=place, role=next(roles, "shown"), **cite(mark)) for mark, place in places]  # type: ignore[arg-type]


def _chosen(choices: tuple[Choice, ...], said: Utterance) -> Choice | None:
    if len(said.tagged.stretches) > _SHORT:
        return None
    said.use(*said.marks)
    reading = find_period(said.text, said.setting.today)
    for choice in choices if reading else ():
        wishes = (edit.wish for edit in choice.edits if isinstance(edit, ed.Add))
        days = [day for wish in wishes for day in (getattr(wish, "start", None), getattr(wish, "on", None)) if day]
        if reading and any(getattr(day, "month", 0) == (reading.period.start or day).month for day in days):
            return choice
    numbers = [int(number) for number, _ in numbers_in(fold_aligned(said.text), said.words)][:1]
    if (
        numbers
        and not reading
        and len(said.tagged.stretches) <= 3
        and (numbers[0] == -1 or 0 < numbers[0] <= len(choices))
    ):
        return choices[numbers[0] - (numbers[0] > 0)]
    if said.act == "chat" and said.says("thanks") and choices:
        return choices[0]
    said.give_back(*said.marks)
    return None
