import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely.geometry import shape

from geoagent.domain.geodesy import Box, Point
from geoagent.render import atlas
from geoagent.render.basemap import basemap_geojson
from geoagent.render.terrain import FARTHEST_KM, km_from_land, out_at_sea, terrain_within

TOKYO_BAY = Box(south=35.2, west=139.3, north=36.0, east=140.3)


def of_kind(collection, *kinds):
    return [feature for feature in collection["features"] if feature["properties"]["kind"] in kinds]


def names(collection, *kinds):
    return {feature["properties"]["name"] for feature in of_kind(collection, *kinds)}


def test_tokyo_bay_is_water_between_named_cities(gazetteer):
    collection = basemap_geojson(TOKYO_BAY, gazetteer)
    land = shape(of_kind(collection, "land")[0]["geometry"])
    assert shapely.contains_xy(land, [139.69, 140.12, 139.85], [35.69, 35.61, 35.5]).tolist() == [True, True, False]
    assert {"Yokohama", "Chiba"} <= names(collection, "city")
    assert of_kind(collection, "provinces")
    assert "OpenStreetMap" in collection["credits"][0]
    assert "横浜市" in names(basemap_geojson(TOKYO_BAY, gazetteer, "ja"), "city")


def test_a_city_centre_has_stations_and_a_continent_has_countries(gazetteer):
    centre = basemap_geojson(Box(south=35.65, west=139.68, north=35.7, east=139.73), gazetteer)
    assert "Shibuya" in names(centre, "station")
    assert of_kind(centre, "railways")
    europe = basemap_geojson(Box(south=36, west=-10, north=60, east=25), gazetteer)
    assert {"France", "Germany"} <= names(europe, "country")
    assert not of_kind(europe, "station", "railways")


@pytest.mark.parametrize("lon, lat", [(180, -16.85), (140, 36), (180, 67)])
def test_land_has_no_crack_between_cells_or_at_the_date_line(lon, lat):
    land = terrain_within((lon - 1, lat - 1, lon + 1, lat + 1), 1000)["land"]
    assert shapely.contains(land, shapely.LineString([(lon - 0.01, lat), (lon + 0.01, lat)])).any()


def test_at_street_scale_the_shore_gives_way_to_a_pin_within_its_error_and_to_no_other():
    bounds, pier, mid_bay = (139.7, 35.45, 139.95, 35.7), shapely.Point(139.85, 35.5), Point(lat=35.5, lon=139.87)
    land = shapely.union_all(terrain_within(bounds, 900)["land"])
    pier = shapely.shortest_line(land, pier).interpolate(0.002)
    assert not land.contains(pier)
    moved = shapely.union_all(terrain_within(bounds, 900, [Point(lat=pier.y, lon=pier.x), mid_bay])["land"])
    assert moved.contains(pier)
    assert not shapely.contains_xy(moved, mid_bay.lon, mid_bay.lat)


@pytest.mark.parametrize(
    "lat, lon, least, most",
    [
        (35.68, 139.77, 0, 0),  # Tokyo
        (35.25, 136.08, 0, 0),  # Lake Biwa
        (40.0, 100.0, 0, 0),  # a corner of four cells
        (-90.0, 0.0, 0, 0),
        (35.52, 139.92, 5, 12),  # Tokyo Bay
        (34.0, 142.0, 150, 250),
        (-17.2, 180.0, 10, 40),
        (-45.0, -130.0, FARTHEST_KM, FARTHEST_KM),
        (90.0, 0.0, FARTHEST_KM, FARTHEST_KM),
    ],
)
def test_distance_from_land(lat, lon, least, most):
    assert least <= km_from_land(Point(lat=lat, lon=lon)) <= most


def test_towns_on_coasts_and_islands_are_not_at_sea(gazetteer):
    towns = gazetteer.largest_towns(Box(south=-48, west=120, north=46, east=-150), 60)
    assert max(km_from_land(town.point) for town in towns) < 3


corners = st.lists(st.tuples(st.integers(-180_000, 180_000), st.integers(-90_000, 90_000)), min_size=3, max_size=6)


@given(st.lists(corners, max_size=4))
def test_packed_shapes_come_back_the_same(rings):
    lines = np.array([shapely.LineString(np.array(ring) / 1000) for ring in rings], object)
    polygons = np.array([shapely.Polygon(line.coords, [line.coords]) for line in lines], object)
    kinds = (shapely.GeometryType.POLYGON, shapely.GeometryType.LINESTRING)
    for before, after in zip(
        (polygons, lines), atlas.unpack(atlas.pack([polygons, lines], 1000), kinds, 1000), strict=True
    ):
        assert shapely.equals_exact(before, after, 1e-9).all()


def test_the_atlas_stays_within_its_share_of_the_package():
    assert atlas.ARCHIVE.stat().st_size <= 4_000_000


def test_many_points_are_out_at_sea_as_each_alone_would_be():
    points = [Point(lat=34.4 + row / 10, lon=139.3 + column / 10) for row in range(14) for column in range(14)]
    at_sea = out_at_sea(points, 5)
    assert at_sea == [index for index, point in enumerate(points) if km_from_land(point) > 5]
    assert 0 < len(at_sea) < len(points)


def test_a_view_of_a_town_shows_its_lagoon():
    land = shapely.union_all(terrain_within((12.30, 45.41, 12.38, 45.47), 1000)["land"])
    rialto, murano, between = (12.3359, 45.438), (12.3533, 45.4583), (12.335, 45.453)
    assert [land.contains(shapely.Point(each)) for each in (rialto, murano, between)] == [True, True, False]
