"""The short reply that goes with a map: what was found, how the question was read, and what was left off."""

import re
from collections import Counter
from collections.abc import Iterator

from geoagent.domain.maps import Map
from geoagent.domain.reach import reach_of
from geoagent.domain.remarks import Remark
from geoagent.domain.request import Rank
from geoagent.domain.task import Task
from geoagent.planning.rules.areas import searched_areas
from geoagent.planning.rules.periods import periods_asked, topics_of
from geoagent.text.areas import describe_area, label_in
from geoagent.text.dates import describe_period, describe_when
from geoagent.text.messages import Trait, phrase, say, with_trait
from geoagent.text.normalise import name_key
from geoagent.text.topics import topic_label

_NAMED_IN_A_REPLY = 5


def reply_to(task: Task, drawn: Map, notices: tuple[Remark, ...], language: str) -> str:
    gap = "" if language == "ja" else " "
    sentences = [
        *(say(said, language) for said in drawn.summary),
        *(() if drawn.summary else _what_was_found(task, drawn, notices, language)),
        *(() if task.effect == "aside" else _how_it_was_read(task, drawn, notices, language)),
        *(() if task.effect == "aside" else _what_to_mind(drawn, language)),
        *(say(notice, language) for notice in with_trait(notices, Trait.IN_THE_REPLY)),
    ]
    return re.sub(r" ?\n\s*", "\n", gap.join(sentences)).strip()  # a day of a trip has a line of its own


def _what_was_found(task: Task, drawn: Map, notices: tuple[Remark, ...], language: str) -> Iterator[str]:
    places = drawn.places.items
    if task.kind == "locate" and not drawn.places.area and 0 < len(places) <= _NAMED_IN_A_REPLY:
        for place in places:
            if place.location.is_the_users:
                yield phrase("position_is", language, name=place.name, context=place.location.context)
                continue
            where = place.listing.venue or place.listing.address
            name = (
                label_in(place.location, language)
                if place.name in (place.location.name, place.location.local_name)
                else place.name
            )
            name = f"{name} ({where})" if where and where not in name else name
            yield phrase("is_at", language, name=name, lat=f"{place.point.lat:.4f}", lon=f"{place.point.lon:.4f}")
            if dates := describe_when(place.when, language):
                yield phrase("its_dates", language, dates=dates)
        return
    subject = _subject(task, drawn, language)
    codes = {notice.code for notice in notices}
    if drawn.lines and not places:
        yield phrase("mapped_tracks", language, count=len(drawn.lines))
    elif places:
        count = phrase("one_place" if len(places) == 1 else "some_places", language, count=f"{len(places):,}")
        yield phrase("found" if subject else "mapped", language, count=count, subject=subject)
        if subject and (len(places) == 1 or any(each.by == "nearest" for each in task.request.having(Rank))):
            yield phrase("it_is" if len(places) == 1 else "nearest_is", language, name=places[0].name)
    elif "service_failed" in codes:
        yield phrase("found_nothing_for_failure", language, subject=subject)
    else:
        code = "found_no_source" if "no_source_covers" in codes else "found_nothing"
        yield phrase(code if subject else "mapped_nothing", language, subject=subject)
        if subject and not task.inputs.files:
            yield phrase("how_to_add_sources", language)


def _subject(task: Task, drawn: Map, language: str) -> str:
    comma = phrase("comma", language)
    topic = comma.join(topic_label(each, language).strip('"') for each in topics_of(task))
    area = describe_area(drawn.places.area, language) if drawn.places.area else ""
    period = comma.join(describe_period(each, language) for each in periods_asked(task)) if task.kind == "find" else ""
    if language == "ja":
        return comma.join(filter(None, (area, period, topic)))
    return comma.join(filter(None, (f"{topic} {area}".strip(), period)))


def _how_it_was_read(task: Task, drawn: Map, notices: tuple[Remark, ...], language: str) -> Iterator[str]:
    area, reach = drawn.places.area, reach_of(task.request)
    if area is None:
        return
    if routed := [notice for notice in notices if notice.code == "reach_by_streets"]:
        yield say(routed[0], language)
    elif reach and reach.minutes and area.radius_km:
        yield phrase("minutes_read_as", language, minutes=f"{reach.minutes:g}", km=f"{area.radius_km:g}")
    elif (
        reach
        and reach.source == "default"
        and area.radius_km
        and any(w.relation == "near" for w in searched_areas(task))
    ):
        yield phrase("near_read_as", language, km=f"{area.radius_km:g}")
    if area.rivals:
        rivals = phrase("or", language).join(label_in(rival, language) for rival in area.rivals[:2])
        yield phrase("could_also_mean", language, name=area.asked_as or area.anchor.name, rivals=rivals)
    elif language == "en" and area.asked_as and not _is_plainly(area.asked_as, area.anchor.name):
        yield phrase("name_read_as", language, name=area.asked_as, place=area.anchor.label)


def _is_plainly(asked: str, name: str) -> bool:
    """As "Kanagawa" is Kanagawa Prefecture, and "Paris, Texas" is Paris."""
    return name_key(name) in name_key(asked) or name.casefold().startswith(f"{asked.casefold()} ")


def _what_to_mind(drawn: Map, language: str) -> Iterator[str]:
    places = drawn.places
    statuses = Counter(place.when.status for place in places.items)
    counts = {
        "count_usual": statuses["usual"],
        "count_past": statuses["past"],
        "count_called_off": statuses["cancelled"] + statuses["postponed"],
        "count_doubted": sum(bool(place.doubts) for place in places.items),
        "count_unplaced": len(places.unplaced),
        "count_excluded": len(places.excluded),
    }
    if parts := [phrase(code, language, count=f"{count:,}") for code, count in counts.items() if count]:
        yield phrase("sentence", language, words=phrase("semicolon", language).join(parts))
