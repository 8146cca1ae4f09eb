"""A wish as a short label, in the user's language."""

from collections.abc import Callable, Iterable
from datetime import date, time

from geoagent.domain import request as rq
from geoagent.domain.references import LAST_DAY, AnyOf, DayRef, Named, Pin, PlaceRef, Position
from geoagent.domain.trip_days import day_count, destinations
from geoagent.domain.when import Period
from geoagent.text.dates import describe_period
from geoagent.text.messages import phrase
from geoagent.text.topics import topic_label

Words = Callable[..., str]


def label_of(wish: rq.Wish, language: str) -> str:
    def words(code: str, /, **facts: object) -> str:
        return phrase(f"wish_{code}", language, **facts)

    minutes = getattr(wish, "minutes", None) if isinstance(wish, rq.Visit) else None
    details = (
        _days(wish, language, words),
        words(part) if (part := getattr(wish, "part", None)) else "",
        _span(getattr(wish, "at", None), getattr(wish, "until", None)),
        words("minutes", minutes=f"{minutes:g}") if minutes else "",
    )
    head, when = _head(wish, language, words).strip(), " ".join(filter(None, details))
    return (
        words("of_a_place", place=head, when=when)
        if when and getattr(wish, "place", None)
        else f"{head} {when}".strip()
    )


def title_of(request: rq.Request) -> str:
    """The wishes that make a heading, the subject first. A trip's is its length and its towns."""
    if request.goal == "trip" and destinations(request):
        days, language = day_count(request), request.language
        where = listed(dict.fromkeys(place_label(each.place, language) for each in destinations(request)), language)
        return phrase("trip_title" if days > 1 else "trip_title_of_a_day", language, days=days, where=where)[:120]
    kinds = (rq.Interest, rq.Waypoint, rq.Where, rq.Reach, rq.Dates, rq.Demand, rq.Rank, rq.Length)
    wishes = [wish for kind in kinds for wish in request.wishes if isinstance(wish, kind) and wish.source != "default"]
    title = phrase("comma", request.language).join(label_of(wish, request.language) for wish in wishes[:12])
    return (title[:1].upper() + title[1:])[:120]


def listed(names: Iterable[str], language: str) -> str:
    """ "Tokyo, Kyoto and Nara"."""
    *others, last = names
    return phrase("trip_and", language, others=phrase("comma", language).join(others), last=last) if others else last


def place_label(place: PlaceRef | None, language: str) -> str:
    match place:
        case None:
            return ""
        case Named() | Pin():
            return place.name
        case Position():
            return f"{place.lat:.6g}, {place.lon:.7g}"
        case AnyOf():
            return topic_label(place.topic, language)
    return phrase("wish_here", language)


def day_label(day: DayRef, language: str) -> str:
    if isinstance(day, date):
        return describe_period(Period(start=day, end=day), language)
    return phrase("wish_last_day" if day == LAST_DAY else "wish_day", language, number=day)


def _days(wish: rq.Wish, language: str, words: Words) -> str:
    """Its day, or those that a stay in a town or a hotel covers."""
    on = getattr(wish, "on", None)
    first = "" if on is None else day_label(on, language)
    match wish:
        case rq.Where(days=int(days), on=int(start)) if start != LAST_DAY:
            return words("day_to_day", first=start, last=start + days - 1) if days > 1 else first
        case rq.Where(days=int(days)):
            length = _counted("days", days, words)
        case rq.Lodging(nights=int(nights)):
            length = _counted("nights", nights, words)
        case _:
            return first
    return words("length_from", length=length, day=first) if first else length


def _counted(unit: str, count: int, words: Words) -> str:
    return words(f"one_of_{unit}" if count == 1 else unit, count=count)


def _span(at: time | None, until: time | None) -> str:
    return (f"{at:%H:%M}" if at else "") + (f"–{until:%H:%M}" if until else "")


def _head(wish: rq.Wish, language: str, words: Words) -> str:
    place = place_label(getattr(wish, "place", None), language)
    match wish:
        case rq.Where(direction=side) if side:
            return phrase("area_towards", language, anchor=place, side=phrase(f"side_{side}", language))
        case rq.Where():
            return words(wish.relation, place=place)
        case rq.Reach():
            far = f"{wish.km:g} km" if wish.km else words("minutes", minutes=f"{wish.minutes or 0:g}")
            return words("beyond" if wish.at_least else "within", far=far)
        case rq.Waypoint() | rq.Passage():
            return words(wish.role, place=place)
        case rq.Interest():
            return words(f"topic_{wish.stance}", topic=topic_label(wish.topic, language))
        case rq.Dates():
            days = describe_period(Period(start=wish.start, end=wish.end, weekdays=wish.weekdays), language)
            return words("not_on", days=days) if wish.excluded else days
        case rq.Demand():
            price = f"{wish.price.amount:,g} {wish.price.currency}".strip() if wish.price else ""
            return words(wish.key, price=price, topic=wish.topic and topic_label(wish.topic, language))
        case rq.Rank():
            return words("first_few", order=words(wish.by), count=wish.count) if wish.count else words(wish.by)
    return _other_head(wish, place, language, words)


def _other_head(wish: rq.Wish, place: str, language: str, words: Words) -> str:
    match wish:
        case rq.Transport():
            return words(wish.mode)
        case rq.Units():
            return wish.unit
        case rq.Omission():
            return words(wish.why, place=place)
        case rq.Selection():
            return words("selection", count=len(wish.pins))
        case rq.Relocation():
            return words("moved_to" if wish.to else "moved", name=wish.pin.name, place=place_label(wish.to, language))
        case rq.Length():
            minutes = f"{wish.minutes or 0:g}"
            return _counted("days", wish.days, words) if wish.days else words("minutes", minutes=minutes)
    return _trip_head(wish, place, language, words)


def _trip_head(wish: rq.Wish, place: str, language: str, words: Words) -> str:
    match wish:
        case rq.DayEdge():
            return words(wish.edge, place=place)
        case rq.Visit():
            return words("booked" if wish.booked else "visit", place=place)
        case rq.Pause():
            pause = f"{words(wish.purpose)} {wish.topic and topic_label(wish.topic, language)}".strip()
            return words("topic_unwanted", topic=pause) if wish.skipped else pause
        case rq.Pace():
            return words(wish.pace)
        case rq.StopCount():
            return words(f"stops_{wish.bound}", count=wish.count)
        case rq.Favour():
            return words(wish.favour)
        case rq.Walking(km=km) if km:
            return words("walking_at_most", km=f"{km:g}")
    return words(wish.kind, place=place)
