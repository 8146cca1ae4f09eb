"""Skills for a trip that is over."""

from dataclasses import replace
from datetime import UTC, tzinfo

from geoagent.domain.documents import SetAside, Track
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import Point, distance_km
from geoagent.domain.locations import USER, Area, Location, Precision
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.remarks import Remark, remark
from geoagent.ports.storage import Blob
from geoagent.skills.context import Context
from geoagent.skills.trips.names import searched
from geoagent.text.areas import name_in
from geoagent.trips import stays
from geoagent.trips.recap import NAMING_KM, Journey, draw_journey, is_plausible, place_of
from geoagent.trips.stays import Fix

_STOPPED_AT = "attractions, food, nature, shopping, hotel, station, airport, theatre, stadium, library"
_SEARCH_KM = 1.5
_MOST_SEARCHES = 60
_NAMES_WITHIN_KM: tuple[tuple[Precision, float], ...] = (("station", 0.3), ("district", 1.5), ("town", 20_100))


def find_stays(ctx: Context, tracks: list[str] | None = None, photos: list[str] | None = None) -> Journey:
    """Find where a traveller stopped, from tracks with times and from photos.

    Args:
        tracks: The ids of files with tracks, such as GPX or KML. By default, the files that came with the question.
        photos: The ids of photos. By default, those that came with the question.
    """
    artifacts = ctx.services.artifacts
    lines: list[Track] = []
    timed: list[list[Fix]] = []
    unplaced: list[SetAside] = []
    for file in dict.fromkeys(tracks or ctx.inputs.files):
        documents = artifacts.documents(file)
        name = documents[0].origin.title
        lines += (own := [track for document in documents for track in document.tracks])
        timed += (_fixes(track, name) for track in own)
        if not own:
            unplaced.append(SetAside(name=name, reason=remark("recap_no_times"), source=name))
    shots = []
    for photo in (artifacts.blob(each, "image") for each in photos or ctx.inputs.images):
        shot = _shot(photo, [fix for track in timed for fix in track])
        if isinstance(shot, Fix):
            shots.append(shot)
        else:
            unplaced.append(SetAside(name=photo.name, reason=shot, source=photo.name))
    if not lines and not shots:
        raise NeedsInputError(remark("recap_needs_a_track"))
    return Journey(stays=tuple(stays.find_stays(timed, shots)), tracks=tuple(lines), unplaced=tuple(unplaced))


def draw_recap(
    ctx: Context, journey: Journey, title: str = "", language: str = "en", skip: list[str] | None = None
) -> Map:
    """Name each stop after the place that the sources know there, and draw the days with their track.

    Args:
        journey: The stops and the track.
        title: The map's heading.
        language: "en" or "ja", for the map's own words.
        skip: The ids of stops to leave out.
    """
    gazetteer = ctx.services.geoparser.gazetteer
    searches: dict[Point, tuple[Place, ...]] = {}

    def nearby(point: Point) -> tuple[Place, ...]:
        centre = next((each for each in searches if distance_km(each, point) <= _SEARCH_KM - NAMING_KM), point)
        if centre not in searches and len(searches) < _MOST_SEARCHES:
            spot = Location(id="stay", name="", point=point, precision="exact", geocoder=USER)
            searches[centre] = searched(ctx, _STOPPED_AT, Area(anchor=spot), _SEARCH_KM)
        return searches.get(centre, ())

    def surroundings(point: Point) -> str:
        near = (
            each
            for kind, km in _NAMES_WITHIN_KM
            for each in gazetteer.nearest(point, kind)
            if distance_km(each.point, point) <= km
        )
        return next((name_in(each, language) for each in near), f"{point.lat:.4f}, {point.lon:.4f}")

    places = [place_of(stay, nearby(stay.point)) for stay in journey.stays]
    drawn = draw_journey(journey, places, surroundings, _zone_at, language, skip or ())
    return replace(drawn, title=title)


def _fixes(track: Track, source: str) -> list[Fix]:
    timed = zip(track.points, track.times, strict=False)
    return [Fix(point=point, time=time, source=source) for point, time in timed if time and is_plausible(time)]


def _zone_at(point: Point) -> tzinfo:
    from geoagent.formats.moments import timezone_at

    return timezone_at(point) or UTC


def _shot(photo: Blob, track: list[Fix]) -> Fix | Remark:
    """A camera's clock shows the time of the place, unless the photo gives its offset."""
    from geoagent.formats.photos import photo_facts

    facts = photo_facts(photo.data)
    somewhere = facts.point or (track[0].point if track else None)
    if facts.taken is None or not is_plausible(facts.taken):
        return remark("recap_photo_no_time")
    if somewhere is None:
        return remark("recap_photo_no_position")
    taken = facts.taken if facts.taken.tzinfo else facts.taken.replace(tzinfo=_zone_at(somewhere))
    point = facts.point or stays.position_at(track, taken)
    return Fix(point=point, time=taken, source=photo.name) if point else remark("recap_photo_no_position")
