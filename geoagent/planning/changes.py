"""What a turn changed on the map, worked out from the two maps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from geoagent.domain.attempts import Draft
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import Location
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.planning.rules.writer import Writer
from geoagent.planning.situation import Situation, refinement
from geoagent.skills.corrections.identity import ids_of, joined, mark_of, recognised
from geoagent.text.areas import label_in
from geoagent.text.messages import phrase

_NAMED = 3
_MOVED_KM = 0.001


def changes_between(before: Map, after: Map, language: str) -> Iterator[Remark]:
    old, new = _anchor(before), _anchor(after)
    if old and new and old.id != new.id and old.name == new.name:
        yield remark("now_read_as", place=label_in(new, language))
        return
    found = list(_pairs(before, after))
    moved = [(old, new) for old, new in found if old and new and distance_km(old.point, new.point) > _MOVED_KM]
    listed = {
        "removed": [old for old, new in found if old and not new],
        "added": [new for old, new in found if new and not old],
        "moved": [new for _, new in moved] if moved[_NAMED:] else [],
    }
    yield from (_listing(change, places, language) for change, places in listed.items() if places)
    for was, now in () if listed["moved"] else moved:
        km = distance_km(was.point, now.point)
        far = f"{km:,.0f}" if km >= 10 else f"{km:.2g}"
        yield remark("change_moved_to", name=now.name, km=far, place=label_in(now.location, language))
    if not (moved or any(listed.values())):
        is_reordered = [place.id for place in before.places.items] != [place.id for place in after.places.items]
        yield remark("change_order" if is_reordered else "change_none")


def with_old_ids(situation: Situation) -> Draft | None:
    """The best program, with the old ids for pins whose sources were merged differently this time."""
    task, best = situation.task, situation.best
    if not (task.before and best and task.request.goal == "search" and task.effect == "change"):
        return None
    before, after = situation.services.artifacts.outcome(task.before), situation.map_of(best)
    is_tried = any(each.draft.author == "rules" and each.draft.role == "refinement" for each in situation.attempts)
    if not isinstance(before, Map) or after is None or after.itinerary or after.summary or is_tried:
        return None
    renamed = [joined(old.id, new.id) for old, new in _pairs(before, after) if old and new and old.id != new.id]
    if not renamed:
        return None
    writer = Writer(task, situation.services)
    drawn = writer.after(best.draft.program)
    places = writer.call("same", "keep_pin_ids", places=writer.call("pins", "pins_of", map=drawn), pins=renamed)
    writer.call("result", "redraw", map=drawn, places=places)
    thought = "Some pins were merged differently this time; give them the ids that they had."
    return replace(refinement(best, writer.text, "rules", thought), inherited=0)


def _anchor(drawn: Map) -> Location | None:
    places = drawn.places
    if places.area:
        return places.area.anchor
    return next((each.location for each in places.items if len(places.items) == 1 and not each.topics), None)


def _pairs(before: Map, after: Map) -> Iterator[tuple[Place | None, Place | None]]:
    """Each pin of either map with its counterpart on the other."""
    olds = {ids_of(place): place for place in before.places.items}
    meant = recognised(after.places.items, list(olds), [mark_of(place) for place in olds.values()])
    by_id = {place.id: key for key, place in olds.items()}
    same = {new.id: olds.pop(by_id[new.id]) for new in after.places.items if by_id.get(new.id) in olds}
    for new in after.places.items:
        yield same.get(new.id) or olds.pop(meant.get(new.id, ""), None), new
    yield from ((old, None) for old in olds.values())


def _listing(change: str, places: Sequence[Place], language: str) -> Remark:
    names = phrase("semicolon", language).join(place.name[:60] for place in places[:_NAMED])
    if len(places) > _NAMED:
        names = phrase("change_and_more", language, names=names, count=f"{len(places) - _NAMED:,}")
    return remark(f"change_{change}", names=names)
