"""A wish as a short label, in the user's language."""

from collections.abc import Iterable
from dataclasses import fields
from datetime import date, time

from geoagent.domain import request as rq
from geoagent.domain.references import LAST_DAY, AnyOf, DayRef, Here, Named, Pin, PlaceRef, Position, choices_of
from geoagent.domain.trip_days import day_count, destinations
from geoagent.domain.when import Period
from geoagent.text.dates import describe_period
from geoagent.text.messages import catalogue, keys_under, phrase
from geoagent.text.topics import topic_label


def label_of(wish: rq.Wish, language: str) -> str:
    """By the rules at the top of `messages/wishes.toml`."""
    own = [each for each in fields(wish) if each.name not in ("id", "source", "cited")]
    values = {each.name: getattr(wish, each.name) for each in own}
    facts = {name: _worded(wish, name, value, language) for name, value in values.items()}
    if isinstance(wish, rq.Dates):
        facts["period"] = describe_period(Period(start=wish.start, end=wish.end, weekdays=wish.weekdays), language)
    holds = {"else", *(name for name, value in values.items() if value)}
    holds |= {values[each.name] for each in own if isinstance(values[each.name], str) and choices_of(each.type)}
    case = next(each for each in keys_under(f"wish.{wish.kind}.label") if holds.issuperset(each.split()))
    head = phrase(f"wish.{wish.kind}.label.{case}", language, **facts).strip()
    details = (
        _days(wish, language),
        phrase(f"wish.{part}", language) if (part := values.get("part")) else "",
        facts.get("at", "") + (f"–{facts['until']}" if values.get("until") else ""),
        facts["minutes"] if isinstance(wish, rq.Visit) else "",
    )
    when = " ".join(filter(None, details))
    if when and values.get("place"):
        return phrase("wish.of_a_place", language, place=head, when=when)
    return f"{head} {when}".strip()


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
    return phrase("wish.here", language)


def day_label(day: DayRef, language: str) -> str:
    if isinstance(day, date):
        return describe_period(Period(start=day, end=day), language)
    return phrase("wish.last_day" if day == LAST_DAY else "wish.day", language, number=day)


def _worded(wish: rq.Wish, name: str, value: object, language: str) -> str:
    match name, value:
        case _, None | "":
            return ""
        case "topic", str(topic):
            return topic_label(topic, language)
        case "direction", _:
            return phrase(f"side_{value}", language)
        case "days" | "nights", _:
            return phrase(f"wish.one_of_{name}" if value == 1 else f"wish.{name}", language, count=value)
        case "minutes", _:
            return phrase("wish.minutes", language, minutes=f"{value:g}")
    match value:
        case str() if (code := f"wish.{wish.kind}.{name}.{value}") in catalogue():
            return phrase(code, language)
        case Named() | Pin() | Position() | Here() | AnyOf():
            return place_label(value, language)
        case rq.Money():
            return f"{value.amount:,g} {value.currency}".strip()
        case time():
            return f"{value:%H:%M}"
        case float():
            return f"{value:g}"
    return str(len(value) if isinstance(value, tuple) else value)


def _days(wish: rq.Wish, language: str) -> str:
    """Its day, or those that a stay in a town or a hotel covers."""
    on = getattr(wish, "on", None)
    first = "" if on is None else day_label(on, language)
    match wish:
        case rq.Where(days=int(days), on=int(start)) if start != LAST_DAY:
            return phrase("wish.day_to_day", language, first=start, last=start + days - 1) if days > 1 else first
        case rq.Where(days=int(days)):
            length = _worded(wish, "days", days, language)
        case rq.Lodging(nights=int(nights)):
            length = _worded(wish, "nights", nights, language)
        case _:
            return first
    return phrase("wish.length_from", language, length=length, day=first) if first else length
