"""What a leg's words say of the water on its way."""

from geoagent.domain.itinerary import Leg
from geoagent.domain.timetable import TimetableLeg
from geoagent.text.messages import phrase


def with_water(words: str, leg: Leg | TimetableLeg, language: str) -> str:
    if leg.over_water or leg.may_cross_water:
        return phrase("trip_over_water" if leg.over_water else "trip_perhaps_over_water", language, leg=words)
    return words
