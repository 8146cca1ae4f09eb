"""Skills that keep some and set the rest aside, each with its reason."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from geoagent.domain.documents import SetAside
from geoagent.domain.errors import SkillError
from geoagent.domain.geodesy import distance_km, distance_to_path_km
from geoagent.domain.locations import Area, Direction
from geoagent.domain.places import Mention, Mentions, Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import Period
from geoagent.geoparse.containment import area_contains, lies_in
from geoagent.ports.gazetteer import Gazetteer
from geoagent.skills.context import Context
from geoagent.skills.maps.areas import checked_radius
from geoagent.skills.maps.borders import side_of
from geoagent.skills.maps.sources import topics_and_words
from geoagent.text.dates import when_in
from geoagent.text.normalise import fold, has_cjk
from geoagent.text.topics import is_annual_topic, is_event_topic

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

_MAY_BE_OUTSIDE, _MAY_BE_INSIDE = remark("may_be_over_the_border"), remark("may_be_within_the_border")


def filter_by_date(
    ctx: Context,
    mentions: Mentions,
    start: date | None = None,
    end: date | None = None,
    weekdays: list[Weekday] | None = None,
) -> Mentions:
    """Keep the events that happen, or usually happen, in a period. Sights stay, unless they are shut then.

    Args:
        mentions: What to filter.
        start: The first day.
        end: The last day.
        weekdays: Only these days of the week.
    """
    if start and end and end < start:
        raise SkillError(f"the period ends on {end}, before it starts on {start}")
    period = Period(start=start, end=end, weekdays=tuple(WEEKDAYS.index(day) for day in weekdays or ()))
    kept, excluded = [], list(mentions.excluded)
    for mention in mentions.items:
        verdict = in_period(mention, period)
        if isinstance(verdict, Remark):
            excluded.append(mention.set_aside(verdict))
        else:
            kept.append(verdict)
    return replace(mentions, items=tuple(kept), excluded=tuple(excluded))


def in_period(mention: Mention, period: Period) -> Mention | Remark:
    """The mention with its date status for that period, or the reason why it is not in it."""
    mention = _repeated_in(mention, period) if mention.listing.repeats else mention
    when = mention.when
    if not (when.start or when.end or when.seasons):
        needs_date = any(map(is_event_topic, mention.topics)) and (period.end or period.weekdays)
        if not needs_date and mention.listing.hours and _is_shut_throughout(mention.listing.hours, period):
            return remark("shut_then", hours=mention.listing.hours[:80])
        return remark("no_date") if needs_date else mention
    inside = when_in(when, period, any(map(is_annual_topic, mention.topics)))
    if inside is None:
        return remark("other_dates", when=when.text[:80] or when.start)
    return mention if inside is when else replace(mention, when=inside)


def _is_shut_throughout(hours: str, period: Period) -> bool:
    """As a museum that opens from April to October is in January."""
    from geoagent.trips.hours.calendar import Hours
    from geoagent.trips.hours.written_hours import read_hours

    if not (period.start and period.end and (rules := read_hours(hours))):
        return False
    days = (period.start + timedelta(n) for n in range(min((period.end - period.start).days, 366) + 1))
    return all(Hours(rules).on(day) == () for day in days)


def _repeated_in(mention: Mention, period: Period) -> Mention:
    """A calendar's series, on the days that are asked about."""
    from geoagent.formats.recurrence import days_in

    if mention.rows > 1 or not (days := days_in(mention.listing.repeats, period)):
        return mention
    return replace(mention, when=replace(mention.when, start=days[0], end=days[-1], days=tuple(days)))


def filter_by_area(
    ctx: Context,
    places: Places,
    around: Area,
    radius_km: float | None = None,
    direction: Direction | None = None,
    without: list[Area] | None = None,
) -> Places:
    """Keep the pins inside an area, or within a distance of it.

    Args:
        places: What to filter.
        around: The area.
        radius_km: The distance from its centre. Leave it out for the inside of the area itself.
        direction: Only on this side of it.
        without: Parts to leave out.
    """
    area = replace(
        around,
        radius_km=around.radius_km if radius_km is None else checked_radius(radius_km),
        direction=direction or around.direction,
        without=around.without + tuple(part for each in without or () for part in each.members or (each.anchor,)),
    )
    gazetteer = ctx.services.geoparser.gazetteer
    kept, excluded, unplaced = [], list(places.excluded), list(places.unplaced)
    for place in places.items:
        if _too_coarse_to_tell(place, area, gazetteer):
            unplaced.append(place.set_aside(remark("too_coarse", place=place.location.name)))
        elif (side := side_of(place, area, gazetteer)).is_inside:
            kept.append(place if side.is_sure else _by_the_border(place))
        elif was_put_beyond(place, area):
            kept.append(replace(place, doubts=(*place.doubts, remark("put_outside_the_circle"))))
        else:
            reason = _why_outside(place, area, gazetteer) if side.is_sure else _MAY_BE_INSIDE
            excluded.append(place.set_aside(reason))
    _tell_of_the_border(ctx, excluded[len(places.excluded) :])
    return replace(places, items=tuple(kept), excluded=tuple(excluded), unplaced=tuple(unplaced), area=area)


def _by_the_border(place: Place) -> Place:
    return place if _MAY_BE_OUTSIDE in place.doubts else replace(place, doubts=(*place.doubts, _MAY_BE_OUTSIDE))


def _tell_of_the_border(ctx: Context, excluded: Sequence[SetAside]) -> None:
    if names := [each.name for each in excluded if each.reason == _MAY_BE_INSIDE]:
        ctx.notify(remark("left_out_by_the_border", count=len(names), first=names[0][:80]))


def _too_coarse_to_tell(place: Place, area: Area, gazetteer: Gazetteer) -> bool:
    """Known only to lie in a province or country, of which the area holds a part."""
    location = place.location
    if location.precision not in ("region", "country"):
        return False
    if area.radius_km is None:
        return location.id in area.anchor.parents and not area_contains(area, location, gazetteer)
    km = distance_to_path_km(place.point, area.path or (area.anchor.point,))
    return km - location.extent_km < area.radius_km < km + location.extent_km


def was_put_beyond(place: Place, area: Area) -> bool:
    """A pin that the user puts down by hand stays, even past the edge of a circle."""
    return place.location.is_the_users and area.radius_km is not None


def _why_outside(place: Place, area: Area, gazetteer: Gazetteer) -> Remark:
    for part in area.without:
        if lies_in(place.location, part, gazetteer):
            return remark("in_left_out_part", part=part.name)
    km = distance_km(place.point, area.anchor.point)
    anchor = area.asked_as if has_cjk(area.asked_as) else area.anchor.name
    return remark("outside_area", km=f"{km:,.0f}" if km >= 10 else f"{km:.1f}", anchor=anchor)


def filter_by_place(ctx: Context, places: Places, inside: Area | None = None, outside: Area | None = None) -> Places:
    """Narrow pins down to a part of their area, which stays as it is.

    Args:
        places: What to filter.
        inside: Keep only the pins in this.
        outside: Leave out the pins in this.
    """
    gazetteer = ctx.services.geoparser.gazetteer
    kept, excluded = [], []
    for place in places.items:
        is_left_out, is_sure_of_that = side_of(place, outside, gazetteer) if outside else (False, True)
        is_wanted, is_sure = side_of(place, inside, gazetteer) if inside else (True, True)
        if outside and is_left_out and is_sure_of_that:
            excluded.append(place.set_aside(remark("in_left_out_part", part=outside.anchor.name)))
        elif inside and not is_wanted and is_sure:
            excluded.append(place.set_aside(remark("outside_named_place", place=inside.asked_as or inside.anchor.name)))
        elif is_left_out or not is_wanted:
            excluded.append(place.set_aside(_MAY_BE_INSIDE))
        else:
            kept.append(place if is_sure and is_sure_of_that else _by_the_border(place))
    _tell_of_the_border(ctx, excluded)
    return replace(places, items=tuple(kept), excluded=(*places.excluded, *excluded))


def filter_by_topic(ctx: Context, places: Places, without: str = "", only: str = "") -> Places:
    """Leave out the pins on some topics, or keep only those on others.

    Args:
        places: What to filter.
        without: The topics, written as for `search`.
        only: Likewise.
    """
    unwanted, wanted = topics_and_words(without), topics_and_words(only)

    def is_on(place: Place, topics: tuple[str, ...], words: str) -> bool:
        return bool(set(topics) & set(place.topics) or (words and fold(words) in fold(place.name)))

    def reason(place: Place) -> Remark | None:
        if is_on(place, *unwanted):
            return remark("unwanted_topic", topic=without)
        return remark("other_topic", topic=only) if only and not is_on(place, *wanted) else None

    return excluding(places, reason)


def filter_by_fame(ctx: Context, places: Places, count: int) -> Places:
    """Keep the best known. Among equals, the closest to the area's centre.

    Args:
        places: What to filter.
        count: How many to keep.
    """
    if count < 1:
        raise SkillError(f"`count` must be 1 or more, not {count}")
    centre = places.area.anchor.point if places.area else None
    ranked = sorted(places.items, key=lambda p: (-p.listing.fame, distance_km(p.point, centre) if centre else 0))
    kept = {place.id for place in ranked[:count]}
    return excluding(places, lambda place: None if place.id in kept else remark("not_among_the_top", count=count))


def excluding(places: Places, reason_against: Callable[[Place], Remark | None]) -> Places:
    kept, excluded = [], list(places.excluded)
    for place in places.items:
        if reason := reason_against(place):
            excluded.append(place.set_aside(reason))
        else:
            kept.append(place)
    return replace(places, items=tuple(kept), excluded=tuple(excluded))
