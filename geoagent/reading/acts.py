"""From what a message does, and its marks, to edits."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.message import Message, QuestionBack
from geoagent.domain.references import Here, Named, Pin, PlaceRef, Position
from geoagent.domain.remarks import remark
from geoagent.reading import searches, trips, wishes
from geoagent.reading.days import periods_of
from geoagent.reading.hours import hours_of
from geoagent.reading.map_changes import adding, left_out, map_edits, removing
from geoagent.reading.namesakes import next_namesake, region_taken
from geoagent.reading.pins import pin_of, pins_meant, shown
from geoagent.reading.places import area_of, is_plain, is_wide, qualified, reference
from geoagent.reading.plan_changes import plan_edits
from geoagent.reading.questions import question_of
from geoagent.reading.stretches import types_allowed
from geoagent.reading.utterance import Mark, UnclearError, Utterance, cite, unclear

_LONGEST_TITLE = 120
_TELLING_KINDS = ("topic", "name", "date", "amount", "point", "quote")
_AWAY_FROM_HOME = ("search", "trip", "measure", "route")
_SURELY_CHAT = 0.55
# With a list in hand, "these" are its rows.
_BESIDE_A_LIST = dict.fromkeys(("change", "ask_which", "ask_count", "chat", "other"), "files") | {"plan_these": "trip"}


def message_for(act: str, said: Utterance) -> Message:
    """Raises UnclearError where the user has to say more."""
    if said.setting.brings_files and said.setting.request is None:
        names_nothing = not any(unit.kind in _TELLING_KINDS or unit.value for mark in said.marks for unit in mark.units)
        if names_nothing and act not in ("recap", "search", "around") and not said.says("plan"):
            said.use(*(mark for mark in said.marks if mark.type != "flag"))
            act = "files"
        act = _BESIDE_A_LIST.get(act, act)
    return _ACTS.get(act, _asked)(act, said)


def _new(goal: rq.Goal, found: Iterable[rq.Wish], said: Utterance, *, is_glance: bool = False) -> Message:
    title = " ".join(said.text.split())[:_LONGEST_TITLE]
    opening = ed.New(goal=goal, language=said.words.language, title=title)
    found = list(found)
    is_homeless = goal in _AWAY_FROM_HOME and not any(getattr(each, "role", "") == "home" for each in found)
    home = [rq.Waypoint(place=place, role="home", source="words") for place in said.homes if is_homeless]
    return Message(edits=(opening, *adding([*found, *home])), is_glance=is_glance)


def _places_of(found: Iterable[rq.Wish]) -> list[object]:
    return [each.place for each in found if isinstance(each, rq.Where | rq.Waypoint)]


def _search(act: str, said: Utterance) -> Message:
    """One that names no place goes on in the thread's; beside a plan, it leaves the plan standing."""
    if said.find("amount", "length") and said.says("plan"):
        return _trip("trip", said)
    found, has_plan = searches.search_wishes(said), said.standing.goal == "trip"
    own = [each for each in found if isinstance(each, rq.Where) and each.relation != "outside"]
    if not own and not said.setting.brings_files:
        kept = [each for each in said.standing.having(rq.Where) if each.relation != "outside"]
        is_for_the_nearest = any(getattr(each, "by", "") == "nearest" for each in found)
        kept = [replace(each, relation="near") for each in kept] if is_for_the_nearest else kept
        found += [replace(each, days=None, on=None) for each in kept]
        for place in _places_that_stand(said)[-1:] if not kept else ():
            is_inside = is_wide(place, said) and not (is_for_the_nearest or said.says("near"))
            found.append(rq.Where(place=place, relation="in" if is_inside else "near"))
    return _new("search", found, said, is_glance=has_plan and not any(isinstance(each.place, Named) for each in own))


def _files(act: str, said: Utterance) -> Message:
    adds = bool(said.flag("add_files") or said.says("add") or said.says("also")) and said.setting.request is not None
    if adds:
        return Message(edits=(ed.SetGoal(goal=said.standing.goal),), adds_files=True)
    said.use(*(mark for mark in said.find("topic", "want") if not mark.has("topic")))
    said.use(*(mark for mark in said.find("place") if mark.has("those") or mark.has("it") or mark.has("file")))
    return _new("search", searches.search_wishes(said), said)


def _locate(act: str, said: Utterance) -> Message:
    if said.find("topic", "want") and act == "locate" and not said.find("place", "show"):
        return _search(act, said)
    is_asked = act == "locate" and said.standing.goal != "locate" and said.says("where")
    if is_asked and any(pins_meant(mark, said) for mark in said.find("place", "show")):
        return _asked("ask_where", said)
    found = searches.shown_wishes(said)
    if act == "midpoint" and len(found) < 2 and len(pair := _named_places(said)) == 2:
        found = [replace(each, role="shown") for each in pair]
    said.use(*said.find("topic", "want") * (act == "locate"))
    if said.standing.goal == act == "locate" and any(map(said.says, ("mark", "also"))):
        return Message(edits=tuple(adding(found)))
    if said.standing.goal == "around" and len(found) == 1 and isinstance(found[0].place, Position):
        where = rq.Where(place=found[0].place, relation="near", source="words", cited=found[0].cited)
        return Message(edits=(*removing(said.standing.having(rq.Where)), ed.Add(wish=where)))
    return _new("midpoint" if act == "midpoint" else "locate", found, said, is_glance=_is_a_glance(found, said))


def _way(act: str, said: Utterance) -> Message:
    """An end that is not named is the thread's, where it has one; else the planner takes the user's position."""
    if said.find("topic", "want") and said.find("flag", "nearest") and not said.find("place", "to"):
        return _search(act, said)
    ends = searches.ends_of_a_way(said)
    roles = {each.role for each in ends}
    if len(ends) < 2 and said.standing.goal in ("route", "measure"):
        ends += [each for each in said.standing.having(rq.Waypoint) if each.role not in (*roles, "home")]
    elif not ends and len(pair := _named_places(said)) == 2:
        ends = [replace(pair[0], role="from"), replace(pair[1], role="to")]
    elif len(ends) == 1 and not (said.setting.has_here and "to" in roles):
        lacking: Literal["from", "to"] = "to" if "from" in roles else "from"
        ends += [rq.Waypoint(place=place, role=lacking) for place in _places_that_stand(said)[:1]]
    manner = [*wishes.transport(said), *searches.units(said)]
    places = tuple(each.place for each in ends)
    if act == "measure" and len(places) == 2 and any(isinstance(each, Pin) for each in places) and not manner:
        return Message(edits=(ed.Ask(question=rq.Question(about="distance", places=places)),))
    if act == "route":
        manner += [*wishes.interests(said.take("topic", "want", "also", "meal"), said), *wishes.demands(said)]
    return _new("route" if act == "route" else "measure", [*ends, *manner], said, is_glance=_is_a_glance(ends, said))


def _compare(act: str, said: Utterance) -> Message:
    if wishes.compass(said) or said.find("flag", "biggest") or (shown(said) and len(said.find("place")) < 2):
        return _which_of(said)
    found = searches.comparison_wishes(said)
    if not (said.setting.has_here or any(getattr(each, "role", "") == "from" for each in found)):
        found += [rq.Waypoint(place=place, role="from") for place in (_places_that_stand(said) or said.homes)[:1]]
    return _new("compare", found, said, is_glance=_is_a_glance(found, said))


def _which_of(said: Utterance) -> Message:
    """Of the places that it names, which are pinned first; or else of the pins that there are."""
    named = searches.shown_wishes(said) if len(said.find("place")) > 1 else []
    asking = ed.Ask(question=question_of("ask_which", said))
    if not (named or said.setting.request):
        raise unclear("between_which_places")
    opening = _new("locate", named, said, is_glance=_is_a_glance(named, said)) if named else Message()
    return replace(opening, edits=(*opening.edits, asking))


def _is_a_glance(found: Iterable[rq.Wish], said: Utterance) -> bool:
    return said.standing.goal == "trip" or any(isinstance(place, Pin) for place in _places_of(found))


def _trip(act: str, said: Utterance) -> Message:
    names_a_town = bool(said.find("place", "in", "to", "near", "daytrip"))
    if said.standing.goal == "trip" and not names_a_town:
        return _change("change", said)
    if said.standing.goal == "locate" and not names_a_town:
        return _trip_to_the_pins(said)
    if act == "plan_these" or (said.says("those") and shown(said) and not names_a_town):
        marks = said.take("place", "keep", "only", *("want", "show") * (not said.says("those")))
        chosen = ed.PlanPins(pins=tuple(pin for mark in marks for pin in pins_meant(mark, said)))
        days = periods_of(said.find("date", "when"), said)
        is_for_a_day = len(days) == 1 and days[0].start is not None and days[0].start == days[0].end
        found: list[rq.Wish] = [each for each in trips.trip_wishes(said) if not isinstance(each, rq.Where)]
        if is_for_a_day and not any(isinstance(each, rq.Length) for each in found):
            found.append(rq.Length(days=1, source="words"))
        return Message(edits=(chosen, *adding(found)))
    found = trips.trip_wishes(said)
    if not any(isinstance(each, rq.Where) for each in found):
        found += [rq.Where(place=place, source="words") for place in _places_that_stand(said)]
    return _new("trip", found, said)


def _trip_to_the_pins(said: Utterance) -> Message:
    said.use(*(mark for mark in said.find("place") if mark.has("those") or mark.has("it")))
    found: list[rq.Wish] = [
        (rq.Where if is_wide(each.place, said) else rq.Visit)(place=each.place, source="words")
        for each in _named_places(said)
    ]
    found += [each for each in trips.trip_wishes(said) if not isinstance(each, rq.Where)]
    return _new("trip", [*found, *trips.implied_destination(found, said)], said)


def _named_places(said: Utterance) -> list[rq.Waypoint]:
    return [each for each in said.standing.having(rq.Waypoint) if each.role != "home"]


def _places_that_stand(said: Utterance) -> list[PlaceRef]:
    areas = [each.place for each in said.standing.having(rq.Where) if each.relation in ("in", "near", "day_trip")]
    return areas or [each.place for each in said.standing.having(rq.Waypoint) if each.role in ("shown", "to")]


def _around(act: str, said: Utterance) -> Message:
    """Tastes last: those of the thread go along."""
    if any(not mark.has("here") and not mark.has("point") for mark in said.find("place", "near", "in")):
        return _search(act, said)
    if said.standing.goal == "trip" and (
        act == "replan" or (said.says("guide") and not said.says("here") and not said.setting.glance)
    ):
        clock = said.first("clock")
        said.take("place", "start", "at", "near", "in", "from")
        said.take("amount", "later")
        said.take("date", "on", "when")
        return Message(edits=(*left_out(said), ed.Replan(at=hours_of(clock, said).at)))
    here = [each for each in searches.areas(said) if isinstance(getattr(each, "place", None), Position)]
    found = [
        *here,
        *wishes.interests(said.take("topic", "want", "also", "only"), said),
        *wishes.interests(said.take("topic", "not"), said, "unwanted"),
        *wishes.demands(said),
        *wishes.reach(said),
    ]
    said.take("flag", "walk", "nearest", "open", "best")
    said.take("date", "when")
    if clock := said.first("clock", "now", "at"):
        found.append(rq.Demand(key="open", at=hours_of(clock, said).at, **cite(clock)))
    if said.standing.goal == "around":
        return Message(edits=(ed.SetGoal(goal="around"), *adding(found), *left_out(said)))
    tastes = [replace(each, on=None) for each in said.standing.having(rq.Interest)]
    return _new("around", [*tastes, *found, *searches.left_out(said)], said, is_glance=said.standing.goal == "trip")


def _recap(act: str, said: Utterance) -> Message:
    said.use(*said.marks)
    return _new("recap", (), said)


def _change(act: str, said: Utterance) -> Message:
    if message := _as_a_new_question(act, said):
        return message
    goal = said.standing.goal
    if goal in ("route", "measure") and said.flag("reversed"):
        ends = [each for each in _named_places(said) if each.role in ("from", "to")]
        turned = (replace(each, role="to" if each.role == "from" else "from") for each in ends)
        return Message(edits=(*adding(turned), *map_edits(said)))
    if goal == "locate" and (region := region_taken(said)):
        return Message(said=(remark("read_already_there", place=region.text),))
    if edits := plan_edits(said) if goal == "trip" else map_edits(said):
        return Message(edits=tuple(edits))
    if said.says("drop") and not said.marks:
        raise UnclearError(QuestionBack(remark=remark("read_which_pin"), slot="pin_to_drop"))
    if said.says("restore") and said.standing.having(rq.Omission):
        return Message(edits=(ed.Restore(),))
    if said.says("wrong") or said.says("meant"):
        return _wrong(act, said)
    raise unclear("read_unclear_change", words=said.text[:_LONGEST_TITLE])


def _as_a_new_question(act: str, said: Utterance) -> Message | None:
    """The tagger does not know what kind of answer stands, and some kinds cannot take some changes."""
    goal = said.standing.goal
    if said.setting.brings_files and not said.find("place"):
        return _files(act, said)
    if goal != "trip" and said.find("amount", "length") and said.says("plan"):
        return _trip("trip", said)
    if goal == "around" and said.find("topic", "only"):  # a taste would leave the rest on the map
        here = said.standing.having(rq.Where) or [rq.Where(place=Here(), relation="near", source="words")]
        return _new("search", [*here, *searches.search_wishes(said)], said, is_glance=True)
    if goal not in ("trip", "search", "around", "route") and said.find("topic", "want", "also"):
        return _search(act, said)
    asked, marks = said.setting.asked, said.find("place")
    is_elliptical = said.says("what_about") and marks and len(marks) == len(said.marks)
    if (
        asked
        and asked.about in ("when", "hours", "price")
        and is_elliptical
        and not is_wide(reference(marks[0], said), said)
    ):
        return _about(replace(question_of(f"ask_{asked.about}", said), on=asked.on, at=asked.at), said)
    if goal == "locate" and said.find("date") and all(each.type in ("date", "clock") for each in said.marks):
        return _asked("ask_hours", said)
    return None


def _wrong(act: str, said: Utterance) -> Message:
    """The likeliest fault is the wrong namesake, and then the one pin in doubt."""
    if said.find("place") and act == "wrong":
        return _change("change", said)
    doubtful = [place for place in shown(said) if place.rivals]
    if edit := next_namesake(said):
        return Message(edits=(edit,))
    if len(doubtful) == 1 and said.standing.goal == "search":
        return Message(edits=(ed.Add(wish=rq.Relocation(pin=pin_of(doubtful[0]), source="words")),))
    raise unclear("read_what_is_wrong" if said.setting.request else "read_what_to_map")


def _asked(act: str, said: Utterance) -> Message:
    """A question about a place that is not on the map finds it first, and one about a kind of place is a search."""
    stands_alone = said.find("place", "in") or not said.setting.request
    if act != "ask_day" and stands_alone and said.find("topic", "want") and not said.find("place", "show"):
        return _search(act, said)
    return _about(question_of(act, said), said)


def _about(question: rq.Question, said: Utterance) -> Message:
    is_of_one = question.about not in ("which", "count", "day")
    if is_of_one and question.places and not any(isinstance(each, Pin | Here) for each in question.places):
        found = [rq.Waypoint(place=each, source="words") for each in question.places]
        opening = _new("locate", found, said, is_glance=said.standing.goal == "trip")
        return replace(opening, edits=(*opening.edits, ed.Ask(question=question)))
    if said.setting.request is None:
        raise unclear("read_what_to_map")
    is_beyond_code = question.about == "which" and not question.wishes
    return _other("other", said) if is_beyond_code else Message(edits=(ed.Ask(question=question),))


def _other(act: str, said: Utterance) -> Message:
    names = [mark for mark in said.marks if mark.type == "place" and not all(map(is_plain, mark.units))]
    names = [mark for mark in names if not mark.text.islower() or said.says("in", mark) or _is_only_a_name(mark)]
    found: list[rq.Wish] = [
        rq.Waypoint(place=place, **cite(mark)) for mark, place in qualified(names[:1], said) if area_of(place, said)
    ]
    if found:
        found += periods_of(said.find("date", "aside", "when", "on"), said)
    said.use(*said.marks)
    return _new("other", found, said, is_glance=said.setting.request is not None)


def _is_only_a_name(mark: Mark) -> bool:
    """As "vietnam" is, and "china" and "carbonara" are not."""
    return types_allowed(mark.units[0]) is not None


def _plain(act: str, said: Utterance) -> Message:
    if act == "undo" and said.find("place", "restore"):
        return _change("change", said)
    homes = qualified(said.find("place", "home"), said) if act == "chat" else []
    told = tuple(rq.Waypoint(place=place, role="home", **cite(mark)) for mark, place in homes if area_of(place, said))
    said.use(*said.marks)
    if told and not said.setting.request:
        return Message(question_back=QuestionBack(remark=remark("read_what_to_map"), pending=rq.Request(wishes=told)))
    if act == "chat" and said.setting.request and said.tagged.acts[act] < _SURELY_CHAT and not said.says("thanks"):
        raise unclear("read_unclear_change", words=said.text[:_LONGEST_TITLE])
    if act == "chat":
        return Message(said=(remark("read_small_talk" if said.setting.request else "read_what_to_map"),))
    edit = ed.Undo() if act == "undo" else ed.Redo() if act == "redo" else ed.New(language=said.words.language)
    return Message(edits=(edit,))


_ACTS: dict[str, Callable[[str, Utterance], Message]] = {
    "search": _search,
    "files": _files,
    "locate": _locate,
    "midpoint": _locate,
    "measure": _way,
    "route": _way,
    "compare": _compare,
    "trip": _trip,
    "plan_these": _trip,
    "around": _around,
    "replan": _around,
    "recap": _recap,
    "change": _change,
    "wrong": _wrong,
    "other": _other,
    **dict.fromkeys(("undo", "redo", "reset", "chat"), _plain),
}
