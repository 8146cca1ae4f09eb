"""Times, distances, legs and days in words."""

from collections.abc import Sequence

from geoagent.domain.itinerary import Break, Day, Fixture, Leg, Stop
from geoagent.domain.places import Place
from geoagent.domain.references import AnyOf, Named, Pin, PlaceRef, Position
from geoagent.domain.remarks import Remark, remark
from geoagent.text.legs import with_water
from geoagent.text.messages import phrase
from geoagent.text.topics import topic_label
from geoagent.trips.hours import DAY_END, clock
from geoagent.trips.kinds import name_for
from geoagent.trips.slots import day_in_words

_KM_IN_A_MILE = 1.609344


def at(minutes: int) -> str:
    return "24:00" if minutes == DAY_END else f"{clock(minutes):%H:%M}"


def duration(minutes: float, language: str) -> str:
    """Beyond an hour, to the nearest five minutes."""
    hours, rest = divmod(max(1, round(minutes)) if minutes < 60 else 5 * round(minutes / 5), 60)
    code = "trip_minutes" if not hours else "trip_hours_minutes" if rest else "trip_hours"
    return phrase(code, language, hours=hours, minutes=rest)


def in_unit(km: float, unit: str) -> float:
    value = km / _KM_IN_A_MILE if unit == "mi" else km
    return round(value, 1 if value >= 1 else 2)


def length(km: float, unit: str = "km") -> str:
    value = in_unit(km, unit)
    if unit == "km" and value < 1:
        return f"{value * 1000:.0f} m"
    return f"{value:,.0f} {unit}" if value >= 20 else f"{value:g} {unit}"


def going(leg: Leg, language: str, unit: str = "km") -> str:
    """ "about 20 min on foot (1.4 km)"."""
    words = phrase(f"trip_by_{leg.mode}", language, time=duration(leg.minutes, language), length=length(leg.km, unit))
    return with_water(phrase("trip_about", language, words=words) if leg.estimated else words, leg, language)


def day_summary(number: int, day: Day, pins: Sequence[Place], language: str, with_town: bool = False) -> Remark:
    """One line. What is fixed in the day shows with its time."""

    def named(part: Stop | Fixture | Break) -> str:
        if isinstance(part, Break):
            return f"{phrase('trip_rest', language)} ({part.start:%H:%M}–{part.end:%H:%M})"
        if isinstance(part, Stop):
            name = name_for(pins[part.number - 1], language)
            return f"{name} ({part.arrive:%H:%M})" if part.booked else name
        title = part.title.replace(" → ", "–")
        minutes = day.minutes(part.end) - day.minutes(part.start)
        return (
            f"{title} ({part.at:%H:%M})"
            if part.at
            else phrase("trip_takes", language, title=title, time=duration(minutes, language))
        )

    details = [day_in_words(day.date, language) if day.date else "", day.town if with_town else ""]
    details += [day.hours, phrase("trip_km_on_foot", language, km=f"{day.walked_km:.1f}") * (day.walked_km >= 0.1)]
    names = [phrase("trip_free_day", language)] * day.is_free
    names += [
        named(part)
        for part in day.parts
        if isinstance(part, Stop | Fixture) or (isinstance(part, Break) and part.meal == "rest")
    ]
    stops = " → ".join(names) or phrase("trip_nothing_planned", language)
    if not any(details):
        return remark("trip_bare_day", number=number, stops=stops)
    return remark("trip_day", number=number, details=phrase("comma", language).join(filter(None, details)), stops=stops)


def words_for(place: PlaceRef, language: str) -> str:
    """What a plan calls the wish for a place."""
    match place:
        case Named() | Pin():
            return place.name or (place.id if isinstance(place, Pin) else "")
        case AnyOf():
            return topic_label(place.topic, language)
        case Position():
            return f"{place.lat:.5f}, {place.lon:.5f}"
    return phrase("trip_here", language)


def counted_stops(count: int, language: str) -> str:
    return phrase("trip_one_stop" if count == 1 else "trip_stops", language, count=count)
