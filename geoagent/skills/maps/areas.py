"""Skills that say where to look."""

from dataclasses import replace

from geoagent.domain.errors import NeedsInputError, ServiceError, SkillError
from geoagent.domain.geodesy import distance_km
from geoagent.domain.locations import USER, Area, Direction, Location
from geoagent.domain.remarks import remark
from geoagent.geoparse.containment import nearest_at_home
from geoagent.ports.source import Query
from geoagent.skills.context import Context
from geoagent.text.normalise import has_cjk

MAX_RADIUS_KM = 20_100.0
_AT_A_SIGHT_KM = 0.15


def locate(ctx: Context, name: str, near: Area | None = None) -> Area:
    """Find one named town, region, station, airport or landmark.

    Args:
        name: In any script, with a qualifier where it helps: "Paris, Texas".
        near: Prefer the namesake close to this.
    """
    if (area := find_area(ctx, name, near)) is None:
        similar = "; ".join(place.label for place in ctx.services.geoparser.near_spellings(name))
        facts = {"name": name[:100]} | ({"similar": similar} if similar else {})
        raise NeedsInputError(remark("unknown_place_but" if similar else "unknown_place", **facts))
    return area


def find_area(ctx: Context, name: str, near: Area | None) -> Area | None:
    area = ctx.services.geoparser.locate(name, near) or _locate_online(ctx, name, near)
    if area and area.anchor.stands_at:
        ctx.notify(remark("named_stands_at", name=area.anchor.name, place=area.anchor.stands_at))
    return area


def _locate_online(ctx: Context, name: str, near: Area | None) -> Area | None:
    failure = None
    for geocoder in ctx.services.geocoders:
        try:
            if candidates := geocoder.geocode(name, near, "ja" if has_cjk(name) else "en"):
                best = candidates[0]
                rivals = tuple(each for each in candidates[1:4] if distance_km(each.point, best.point) > 25)
                return Area(anchor=best, asked_as=name, rivals=rivals)
        except ServiceError as error:
            ctx.notify(remark("service_failed", service=error.service, cause=error.cause))
            failure = error
    if failure:
        raise failure
    return None


def position(ctx: Context, id: str = "") -> Area:
    """A position that the user gave.

    Args:
        id: Which one. By default, where the user is.
    """
    position_id = id or ctx.inputs.here
    if not position_id:
        raise NeedsInputError(remark("where_are_you"))
    point = ctx.services.artifacts.position(position_id)
    name = f"{point.lat:.5f}".rstrip("0").rstrip(".") + ", " + f"{point.lon:.5f}".rstrip("0").rstrip(".")
    name = ctx.services.artifacts.position_name(position_id) or name
    location = Location(id=position_id, name=name, point=point, precision="exact", geocoder=USER)
    for town in nearest_at_home(point, ctx.services.geoparser.gazetteer)[:1]:
        km = distance_km(town.point, point)
        context = f"{km:,.0f} km from {town.label}" if km >= 1.5 else town.label
        location = replace(location, context=context, country=town.country, timezone=town.timezone)
    if (
        position_id != ctx.inputs.here
        and (sight := _sight_at(ctx, location))
        and sight not in (name, *location.context.split(", "))
    ):
        location = replace(location, context=f"{sight}, {location.context}")
    return Area(anchor=location, asked_as=name)


def _sight_at(ctx: Context, spot: Location) -> str | None:
    """From the atlas alone: a position is sent to no service, and a library's names are private."""
    query = Query(topics=("attractions",), area=Area(anchor=spot, radius_km=_AT_A_SIGHT_KM))
    found = (source.search(query) for source in ctx.services.local_sources if source.name == "atlas")
    sights = (listing for each in found for document in each.documents for listing in document.listings)
    near = [each for each in sights if each.point and distance_km(each.point, spot.point) < _AT_A_SIGHT_KM]
    return max(near, key=lambda each: each.fame).name if near else None


def corridor(ctx: Context, through: list[Area], radius_km: float | None = None) -> Area:
    """The strip of land between places.

    Args:
        through: Two or more places, in order.
        radius_km: How far it reaches to each side. By default a fifth of its length, and 50 km at most.
    """
    if len(through) < 2:
        raise SkillError("`corridor` needs at least two places")
    path = tuple(area.anchor.point for area in through)
    if radius_km is None:
        radius_km = round(min(50.0, max(0.5, distance_km(path[0], path[-1]) / 5)), 1)
    ends = tuple(area.anchor for area in through)
    return Area(anchor=ends[0], members=ends, path=path, radius_km=checked_radius(radius_km))


def combine_areas(ctx: Context, areas: list[Area]) -> Area:
    """What lies in any of several areas.

    Args:
        areas: The places.
    """
    if not areas:
        raise SkillError("`combine_areas` needs at least one place")
    if any(area.radius_km or area.direction for area in areas):
        return replace(areas[0], others=tuple(areas[1:]))
    members = tuple(member for area in areas for member in area.members or (area.anchor,))
    return Area(anchor=areas[0].anchor, members=members)


def surroundings(
    ctx: Context, around: Area, radius_km: float | None = None, direction: Direction | None = None
) -> Area:
    """What lies within a distance of a place, or on one side of it.

    Args:
        around: The place.
        radius_km: The distance from its centre.
        direction: The side.
    """
    return replace(around, radius_km=radius_km and checked_radius(radius_km), direction=direction)


def checked_radius(radius_km: float) -> float:
    if not 0 < radius_km <= MAX_RADIUS_KM:
        raise SkillError(f"a radius must be more than 0 and at most {MAX_RADIUS_KM:,.0f} km, not {radius_km:g}")
    return radius_km
