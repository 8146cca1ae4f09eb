"""The edits that a message makes to a search, or to a question about named places."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.message import QuestionBack
from geoagent.domain.references import Named, Pin, PlaceRef, identity
from geoagent.domain.remarks import remark
from geoagent.reading import searches, wishes
from geoagent.reading.days import exclusions_of, periods_of, shifted, span_of
from geoagent.reading.namesakes import named_wishes, namesake_in, next_namesake
from geoagent.reading.pins import bears, holds_a_pin, is_numbered, pins_meant, shown, telling_words
from geoagent.reading.places import area_of, has_an_inside, is_a_city, qualified, reference, references
from geoagent.reading.utterance import Mark, UnclearError, Utterance, cite, unclear
from geoagent.text.normalise import fold
from geoagent.text.topics import is_event_topic

_LIFTED = {
    "any_date": ("dates",),
    "any_area": ("where", "reach"),
    "any_topic": ("interest",),
    "no_demands": ("demand", "rank"),
}


def map_edits(said: Utterance) -> list[ed.Edit]:
    edits = [*corrected_namesake(said), *_relocations(said), *restored(said), *_kept(said), *lifted(said)]
    if said.standing.goal in ("search", "around"):
        edits += [*_areas(said), *_topics(said), *_dates(said), *_reach(said), *_demands(said)]
    else:
        edits += _waypoints(said)
    edits += left_out(said)
    said.take("flag", "flight", "miles")
    return edits + adding(wishes.transport(said))


def adding(found: Iterable[rq.Wish]) -> list[ed.Edit]:
    return [ed.Add(wish=wish) for wish in found]


def removing(found: Iterable[rq.Wish]) -> list[ed.Edit]:
    return [ed.Remove(id=wish.id) for wish in found]


def same_place(one: PlaceRef | None, other: PlaceRef, said: Utterance) -> bool:
    areas = (area_of(one, said) if one else None, area_of(other, said))
    return identity(one) == identity(other) or bool(areas[0] and areas[1] and areas[0].anchor.id == areas[1].anchor.id)


def left_out(said: Utterance) -> Iterator[ed.Edit]:
    for mark in said.take("place", "not", "seen"):
        is_an_area = said.standing.goal == "search" and is_a_city(Named(name=mark.text[:200]), said)
        is_an_area = is_an_area and any(holds_a_pin(area, said) for area in [said.locate(mark.text[:200])] if area)
        places = references(mark, said, pins=False if is_an_area and not said.says("the", mark) else None)
        if not places:
            raise UnclearError(QuestionBack(remark=remark("read_which_pin"), slot="pin_to_drop"))
        if _is_also_an_area(mark, places, said):
            yield ed.Add(wish=rq.Where(place=Named(name=mark.text[:200]), relation="outside", **cite(mark)))
        for place in places:
            asked = [each for each in said.standing.having(rq.Where) if same_place(each.place, place, said)]
            if said.standing.goal == "locate" and (pinned := _pinned_for(place, said)):
                yield from removing(pinned)
            elif isinstance(place, Pin) and mark.role == "not":
                yield ed.Drop(pin=place)
            elif asked and len(said.standing.having(rq.Where)) > 1:
                yield from removing(asked)
            elif has_an_inside(place, said) and said.standing.goal != "trip":
                yield ed.Add(wish=rq.Where(place=place, relation="outside", **cite(mark)))
            elif isinstance(place, Named) and not (area_of(place, said) or _was_left_off(place.name, said)):
                raise UnclearError(
                    QuestionBack(remark=remark("read_not_on_the_map", words=mark.text), slot="pin_to_drop")
                )
            else:
                yield ed.Add(
                    wish=rq.Omission(place=place, why="seen" if mark.role == "seen" else "unwanted", **cite(mark))
                )


def _is_also_an_area(mark: Mark, places: list[PlaceRef], said: Utterance) -> bool:
    """An island or a quarter has a pin of its own, and others on it."""
    area = said.locate(mark.text[:200]) if said.standing.goal == "search" and isinstance(places[0], Pin) else None
    is_named_so = area and fold(getattr(places[0], "name", "")) in (fold(area.anchor.name), fold(mark.text))
    return bool(is_named_so and has_an_inside(Named(name=mark.text[:200]), said))


def _pinned_for(place: PlaceRef, said: Utterance) -> list[rq.Waypoint]:
    """The wishes behind a pin on a map of named places, if others are left."""
    wishes = said.standing.having(rq.Waypoint)
    names = {each.anchor.name if (each := area_of(place, said)) else "", getattr(place, "name", "")}
    found = [wish for wish in wishes if (area := area_of(wish.place, said)) and area.anchor.name in names]
    return found if len(found) < len(wishes) else []


def restored(said: Utterance) -> Iterator[ed.Edit]:
    omissions = said.standing.having(rq.Omission)
    outside = [each for each in said.standing.having(rq.Where) if each.relation == "outside"]
    off: list[rq.Omission | rq.Where] = [*omissions, *outside]
    for mark in said.take("place", "restore"):
        meant = Named(name=telling_words(mark) or mark.text)
        named = [w for w in off if bears(getattr(w.place, "name", ""), meant.name) or same_place(w.place, meant, said)]
        if not named and (mark.has("those") or mark.has("+any") or mark.folded.startswith("all") or not omissions):
            yield ed.Restore()
            continue
        if not named and len(omissions) > 1 and not mark.has("it"):
            names = "; ".join(getattr(each.place, "name", "") for each in omissions[-8:])
            raise UnclearError(QuestionBack(remark=remark("read_restore_which", names=names), slot="pin_to_restore"))
        for each in named or omissions[-1:]:
            yield ed.Restore(pin=each.place) if isinstance(each.place, Pin) else ed.Remove(id=each.id)


def lifted(said: Utterance) -> Iterator[ed.Edit]:
    for mark in said.take("flag", *_LIFTED):
        is_weekly = mark.role == "any_date" and ("day" in mark.folded or "曜" in mark.folded)
        for each in (wish for wish in said.standing.wishes if wish.kind in _LIFTED[mark.role]):
            if is_weekly and isinstance(each, rq.Dates) and (each.start or each.end):
                yield ed.Replace(id=each.id, wish=replace(each, weekdays=()))
            else:
                yield ed.Remove(id=each.id)
    for mark in said.take("flag", *(f"-{key}" for key in (*wishes.DEMANDS, "open", "walk", "bike", "relaxed"))):
        values = {each: [getattr(each, name, "") for name in ("key", "mode", "pace")] for each in said.standing.wishes}
        yield from removing(each for each, own in values.items() if mark.role[1:] in own)


def corrected_namesake(said: Utterance) -> Iterator[ed.Edit]:
    """Any place can tell which namesake was meant, unless the message is plainly about somewhere new."""
    is_new = said.says("find") or said.says("what_about")
    is_correcting = said.standing.goal != "search" or said.says("meant") or said.says("wrong")
    others = said.find("place", "in", "near", "show", "at", "only", "to", "from", "aside", "home")
    offered = said.find("place", "meant") + others * bool(not is_new and (is_correcting or said.find("place", "old")))
    for mark in () if said.find("place", "move", "wrong") else offered:
        if not is_numbered(mark, said) and (edit := namesake_in(mark, said)):
            said.use(mark, *said.find("place", "meant", "old", "not", "in", "show", "home", "near", "at"))
            yield edit
            return


def _relocations(said: Utterance) -> Iterator[ed.Edit]:
    marks = said.find("place", "move", "wrong")
    for mark in marks:
        later = [each for each in marks if each.span.start > mark.span.start]
        goals = [
            each for each in said.find("place", "at", "in", "meant", "near", "to") if each.span.start > mark.span.start
        ]
        to = next((each for each in goals if not later or each.span.start < later[0].span.start), None)
        rank = wishes.amount_of(said.first("amount", "rival"), said)
        said.use(mark, to, *said.find("place", "old"))
        if not (pins := pins_meant(mark, said)):
            raise unclear("read_not_on_the_map", words=mark.text)
        if not (to or rank) and mark.role == "move" and not later:
            raise UnclearError(QuestionBack(remark=remark("read_move_where"), slot="position_of_pin", pin=pins[0]))
        place, rival = (
            reference(to, said, pins=False) if to else None,
            max(1, min(99, int(rank.number))) if rank else None,
        )
        if to or rank or not (later and pins_meant(later[0], said) == pins):
            yield from adding(rq.Relocation(pin=pin, to=place, rival=rival, **cite(mark, to)) for pin in pins)


def _kept(said: Utterance) -> Iterator[ed.Edit]:
    named = (mark for mark in said.find("place", "keep", "only") if "is_demonym" not in mark.units[-1].traits)
    marks = {mark: pins_meant(mark, said) for mark in named}
    if pins := [pin for each in marks.values() for pin in each]:
        said.use(*(mark for mark, each in marks.items() if each))
        is_exclusive = not said.find("place", "not") or said.says("only")
        yield from adding([rq.Selection(pins=tuple(pins), **cite(*marks))] * is_exclusive)


def _areas(said: Utterance) -> Iterator[ed.Edit]:
    standing = [each for each in said.standing.having(rq.Where) if each.relation != "outside"]
    narrowing = [each for each in standing if each.relation == "only"]
    if marks := said.take("place", "only", "keep"):
        yield from removing(narrowing)
        yield from adding(
            rq.Where(place=place, relation="only", **cite(mark)) for mark, place in qualified(marks, said)
        )
    for mark, place in qualified(said.take("place", "also"), said):
        like = (narrowing or standing or [searches.where(mark, place, said)])[-1]
        yield ed.Add(wish=rq.Where(place=place, relation=like.relation, **cite(mark)))
    olds = [reference(mark, said, pins=False) for mark in said.take("place", "old")]
    if said.find("place", "in", "near", "meant", "show", "want", "at", "from", "to", "between", "lodging", "town"):
        found = [each for each in searches.areas(said) if isinstance(each, rq.Where)]
        replaced = [each for each in standing if any(same_place(each.place, old, said) for old in olds)] or standing
        was_near = bool(replaced) and replaced[0].relation in ("near", "day_trip") and not said.says("in")
        yield from removing(replaced)
        yield from adding(
            replace(each, relation=replaced[0].relation) if was_near and each.relation == "in" else each
            for each in found
        )


def _topics(said: Utterance) -> Iterator[ed.Edit]:
    wanted = [each for each in said.standing.having(rq.Interest) if each.is_wanted]
    olds = {topic for mark in said.take("topic", "old") for topic in wishes.topics_of(mark, said)}
    instead = wishes.interests(said.take("topic", "want", "only", "meal"), said)
    topics = {each.topic for each in instead if isinstance(each, rq.Interest)}
    if topics and not (wanted and topics <= {*wishes.VAGUE} and len(said.marks) > 1) and said.standing.goal != "around":
        yield from removing([each for each in wanted if each.topic in olds] or wanted)
    elif said.standing.goal != "around":
        instead = [each for each in instead if not isinstance(each, rq.Interest)]
        yield from removing(each for each in wanted if each.topic in olds)
    also = wishes.interests(said.take("topic", "also"), said)
    is_implied = also and not (wanted or topics) and said.standing.goal == "search" and not said.setting.brings_files
    yield from adding(
        [rq.Interest(topic="attractions", source="default")] * bool(is_implied and said.standing.having(rq.Where))
    )
    yield from adding([*instead, *also, *wishes.interests(said.take("topic", "not"), said, "unwanted")])


def _dates(said: Utterance) -> Iterator[ed.Edit]:
    """Weekdays and open ends narrow the days that stand; any other date takes their place."""
    standing = [each for each in said.standing.having(rq.Dates) if not each.excluded]
    said.take("date", "old")
    for mark in said.take("amount", "later", "earlier") if any(each.start and each.end for each in standing) else ():
        yield from (ed.Replace(id=each.id, wish=shifted(each, mark, said)) for each in standing)
    also = periods_of(said.take("date", "also"), said)
    found = periods_of(said.take("date", "when", "on", "arrive", "depart"), said)
    if any(each.start or each.end for each in found):
        found = [_within_the_days_that_stand(each, standing, said) for each in found]
        yield from removing(each for each in standing if each.start or each.end)
    elif found:
        yield from removing(each for each in standing if not (each.start or each.end))
        yield from (
            ed.Replace(id=each.id, wish=replace(each, weekdays=())) for each in standing if each.weekdays and each.start
        )
    yield from adding([*found, *also])
    yield from adding(exclusions_of(said.take("date", "not"), said, bounded=bool(found) or span_of(said) is not None))


def _within_the_days_that_stand(new: rq.Dates, standing: list[rq.Dates], said: Utterance) -> rq.Dates:
    first = min((each.start for each in standing if each.start), default=None)
    last = max((each.end for each in standing if each.end), default=None)
    weekdays = new.weekdays or next((each.weekdays for each in standing if each.start and new.start != new.end), ())
    if new.start and new.end is None and last and new.start <= last:
        return replace(new, end=last, weekdays=weekdays)
    if new.end and new.start == said.setting.today != new.end and first and first <= new.end:
        return replace(new, start=max(first, new.start), weekdays=weekdays)
    return replace(new, weekdays=weekdays)


def _reach(said: Utterance) -> Iterator[ed.Edit]:
    stated, flag = adding(wishes.reach(said)), said.flag("closer", "further")
    yield from stated
    area = said.setting.map.places.area if said.setting.map else None
    if flag and not stated and not said.says_a("place", "in", "lodging"):
        if area is None:
            raise UnclearError(QuestionBack(remark=remark("read_around_where"), slot="place", pending=said.standing))
        km = (area.radius_km or max(each.extent_km for each in (area.anchor, *area.members)) or 1) * (
            0.5 if flag.role == "closer" else 2
        )
        yield ed.Add(wish=rq.Reach(km=min(20_000, max(0.1, round(km, 1))), **cite(flag)))


def _demands(said: Utterance) -> list[ed.Edit]:
    topics = said.standing.wanted_topics
    for_events = any(map(is_event_topic, topics)) or any(place.when.status != "unknown" for place in shown(said)[:20])
    return adding([*wishes.demands(said), *wishes.timing(said, for_events=for_events), *wishes.ranks(said)])


def _waypoints(said: Utterance) -> Iterator[ed.Edit]:
    """ "What about Osaka?" changes where the way leads, or what is shown."""
    olds = [reference(mark, said, pins=False) for mark in said.take("place", "old")]
    standing = [wish for wish, _ in named_wishes(said.standing)] or said.standing.having(rq.Waypoint)
    for mark, place in qualified(
        said.take("place", "from", "via", "to", "also", "in", "near", "show", "want", "meant"), said
    ):
        old = next((each for each in standing if any(same_place(each.place, old, said) for old in olds)), None)
        if mark.role in ("from", "via", "to") and said.standing.goal != "locate":
            yield ed.Add(wish=rq.Waypoint(place=place, role=mark.role, **cite(mark)))  # type: ignore[arg-type]
        elif mark.role == "also" or not standing or (mark.role == "want" and not olds):
            yield ed.Add(
                wish=rq.Waypoint(place=place, role="via" if said.standing.goal == "route" else "shown", **cite(mark))
            )
        elif mark.role == "meant" and (other := next_namesake(said)) and not has_an_inside(place, said):
            yield other
        else:
            wish = old or standing.pop()
            yield ed.Replace(id=wish.id, wish=replace(wish, place=place, **cite(mark)))
    yield from adding(searches.units(said))
    if said.standing.goal == "route":
        yield from adding(wishes.interests(said.take("topic", "want", "also"), said))


def _was_left_off(name: str, said: Utterance) -> bool:
    places = said.setting.map.places if said.setting.map else None
    return places is not None and any(bears(each.name, name) for each in (*places.excluded, *places.unplaced))
