"""With no router, nobody walks over a harbour, a lagoon or a lake, and nobody takes a ferry along a street."""

from dataclasses import replace
from datetime import time

import pytest

from geoagent.domain.geodesy import Point
from geoagent.domain.itinerary import Day, Itinerary, Stop
from geoagent.domain.maps import Map
from geoagent.domain.places import Places
from geoagent.render.shores import shore_within
from geoagent.render.terrain import land_within
from geoagent.skills.trips.plans import travel_for
from geoagent.trips.checker import check_plan
from geoagent.trips.travel import estimate
from tests.specimens import place
from tests.trips.towns import context

BY_BOAT = {
    "St Mark's to Murano": (45.4342, 12.3385, 45.4583, 12.3533),
    "St Mark's to Burano": (45.4342, 12.3385, 45.4854, 12.4167),
    "Zattere to Giudecca": (45.4292, 12.3265, 45.4255, 12.3290),
    "Lisbon to Cacilhas": (38.7057, -9.1445, 38.6877, -9.1478),
    "CN Tower to Centre Island": (43.6426, -79.3871, 43.6205, -79.3745),
    "Miyajimaguchi to Itsukushima Shrine": (34.3117, 132.3035, 34.2959, 132.3198),
    "Helsinki to Suomenlinna": (60.1675, 24.9535, 60.1436, 24.9844),
    "Battery Park to Liberty Island": (40.7033, -74.0170, 40.6892, -74.0445),
    "Pier 39 to Alcatraz": (37.8087, -122.4098, 37.8267, -122.4230),
    "Central to Kowloon": (22.2870, 114.1610, 22.2937, 114.1690),
    "Eminönü to Üsküdar": (41.0165, 28.9770, 41.0265, 29.0155),
    "Naples to Capri": (40.8400, 14.2500, 40.5530, 14.2430),
}
IN_DOUBT = {
    "over Galata Bridge": (41.0165, 28.9705, 41.0256, 28.9741),
    "over Brooklyn Bridge": (40.7128, -74.0060, 40.7033, -73.9894),
    "Sydney to Manly": (-33.8568, 151.2153, -33.7962, 151.2828),
    "Stresa to Isola Bella": (45.8840, 8.5395, 45.8950, 8.5270),
}
ON_FOOT = {
    "over the Seine": (48.8606, 2.3376, 48.8600, 2.3266),
    "over the Thames": (51.5138, -0.0984, 51.5076, -0.0994),
    "over the Grand Canal": (45.4342, 12.3385, 45.4307, 12.3347),
    "along the Tagus": (38.7057, -9.1445, 38.6916, -9.2160),
    "Tsukiji to Tsukishima, on reclaimed land": (35.6655, 139.7707, 35.6625, 139.7815),
    "over the date line on Taveuni": (-16.8200, 179.9950, -16.8200, -179.9950),
}


def ends_of(way):
    return Point(lat=way[0], lon=way[1]), Point(lat=way[2], lon=way[3])


def faults(start, end, leg):
    pins = tuple(place(name, point.lat, point.lon) for name, point in (("Here", start), ("There", end)))
    stops = Stop(number=1, arrive=time(6), leave=time(7)), Stop(number=2, arrive=time(22), leave=time(23), leg=leg)
    drawn = Map(places=Places(pins), itinerary=Itinerary((Day(date=None, stops=stops),)))
    return [each.remark.code for each in check_plan(drawn, land_within, shore_within)]


@pytest.mark.parametrize("name", [*BY_BOAT, *IN_DOUBT, *ON_FOOT])
def test_a_walk_is_a_boat_ride_or_says_that_it_may_be_one(name, gazetteer):
    start, end = ends_of((BY_BOAT | IN_DOUBT | ON_FOOT)[name])
    [[leg]] = travel_for(context(gazetteer)).matrix([start], [end], "walk")
    expected = ("transit" if name in BY_BOAT else "walk", name in BY_BOAT, name in IN_DOUBT)
    assert (leg.mode, leg.over_water, leg.may_cross_water) == expected
    assert faults(start, end, leg) == []


@pytest.mark.parametrize("name", BY_BOAT)
def test_the_checker_finds_a_walk_over_water(name):
    start, end = ends_of(BY_BOAT[name])
    assert faults(start, end, estimate(start, end, "walk")) == ["check_over_water"]


@pytest.mark.parametrize("name", ["Lisbon to Cacilhas", "Pier 39 to Alcatraz", "Zattere to Giudecca"])
def test_a_doubt_is_no_excuse_for_a_walk_over_open_water(name):
    start, end = ends_of(BY_BOAT[name])
    assert faults(start, end, replace(estimate(start, end, "walk"), may_cross_water=True)) == ["check_over_water"]


def test_a_car_takes_a_bridge_that_is_too_long_for_a_walk(gazetteer):
    start, end = ends_of(BY_BOAT["Lisbon to Cacilhas"])
    [[leg]] = travel_for(context(gazetteer)).matrix([start], [end], "drive")
    assert (leg.mode, leg.km > 6, faults(start, end, leg)) == ("drive", True, [])
