"""Whether an answer is thin, and what the user could do about it."""

from collections.abc import Collection

from geoagent.domain.answer import Answer, NextStep
from geoagent.domain.inputs import Inputs
from geoagent.domain.locations import Area
from geoagent.domain.maps import Map
from geoagent.domain.remarks import Remark
from geoagent.domain.solutions import Outcome
from geoagent.program.rewrites import statements_of
from geoagent.skills.context import Services
from geoagent.text.messages import Trait, with_trait
from geoagent.text.topics import osm_tags

_FEW_PLACES = 5
_WIDEST_FETCH_DEGREES = 1.5  # of latitude; the extract of anything larger takes long to download and index


def next_steps(
    answer: Answer, outcome: Outcome | None, remarks: Collection[Remark], inputs: Inputs, services: Services
) -> list[NextStep]:
    """The most helpful first. `remarks` are the answer's notices and its question back."""
    if with_trait(remarks, Trait.AWAITS_A_POSITION):
        return [NextStep(action="give_position")]
    if not with_trait(remarks, Trait.UNKNOWN_NAME) and (inputs.files or not _is_thin(answer, outcome)):
        return []
    reach, steps = services.reach, []
    if reach.could_go_online:
        steps.append(NextStep(action="go_online"))
    area = outcome.places.area if isinstance(outcome, Map) else None
    lacks_live_map = not services.live_sources or any(each.code == "service_failed" for each in remarks)
    if area and reach.could_fetch and lacks_live_map and _extract_would_help(answer, area, services):
        steps.append(NextStep(action="fetch_area", place=area.anchor.label))
    if steps or not answer.places["features"]:
        steps.append(NextStep(action="add_file"))
    return steps


def _is_thin(answer: Answer, outcome: Outcome | None) -> bool:
    """A search that found nothing, or little. A short answer that was chosen from many is not thin."""
    if not (isinstance(outcome, Map) and answer.program and answer.reading):
        return False
    if not any(statement.skill == "search" for statement in statements_of(answer.program)):
        return False
    places = outcome.places
    is_a_list = answer.reading.kind in ("find", "trip")
    return not places.items or (is_a_list and len(places.items) + len(places.excluded) < _FEW_PLACES)


def _extract_would_help(answer: Answer, area: Area, services: Services) -> bool:
    reading, anchor = answer.reading, area.anchor
    is_on_the_map = reading and (reading.kind == "trip" or any(map(osm_tags, (reading.topic or "").split(", "))))
    is_named = not anchor.is_the_users
    is_small = area.box.north - area.box.south <= _WIDEST_FETCH_DEGREES
    is_kept = any(box.contains(anchor.point) for box in services.reach.extracts)
    return bool(is_on_the_map) and is_named and is_small and not is_kept
