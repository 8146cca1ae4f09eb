import string
from dataclasses import FrozenInstanceError, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.domain.codec import adapter_for, decode, encode
from geoagent.domain.documents import Listing
from geoagent.domain.errors import SettingsError
from geoagent.domain.geodesy import Point, box_of, destination, distance_km, distance_to_path_km
from geoagent.domain.maps import Map
from geoagent.domain.places import Place
from geoagent.domain.quick_json import without_defaults
from geoagent.domain.remarks import remark
from geoagent.text.messages import Trait, catalogue, with_trait
from tests import specimens

POINTS = st.builds(Point, lat=st.floats(-80, 80), lon=st.floats(-180, 180))


@given(POINTS, st.floats(0, 360), st.floats(0.01, 500))
def test_a_grown_box_holds_everything_within_that_distance(start, bearing, km):
    end = destination(start, bearing, km)
    assert distance_km(start, end) == pytest.approx(km, rel=1e-4)
    assert box_of([start]).grown(km * 1.001).contains(end)


def test_a_box_across_the_date_line_goes_the_short_way():
    box = box_of([Point(lat=-16.8, lon=179.9), Point(lat=-16.7, lon=-179.9)])
    assert box.width_degrees == pytest.approx(0.2)
    assert not box.contains(Point(lat=-16.75, lon=0))


def test_the_distance_to_a_path_is_to_its_side_or_its_end():
    path = [Point(lat=0, lon=0), Point(lat=0, lon=2)]
    assert distance_to_path_km(Point(lat=1, lon=1), path) == pytest.approx(111.2, abs=0.1)
    assert distance_to_path_km(Point(lat=0, lon=-1), path) == pytest.approx(111.2, abs=0.1)


@pytest.mark.parametrize("drawn", [specimens.HOSTILE, specimens.FIREWORKS, specimens.TRIP])
def test_a_stored_map_opens_whole(drawn):
    assert decode(Map, encode(drawn)) == drawn


def test_a_value_from_a_later_format_asks_for_an_upgrade():
    with pytest.raises(SettingsError, match="Upgrade"):
        decode(Point, '{"version":99,"value":{}}')


def test_every_message_has_both_languages():
    for code, templates in catalogue().items():
        assert {"en", "ja"} <= templates.keys(), code
        assert all(list(string.Formatter().parse(template)) for template in templates.values()), code


@pytest.mark.parametrize("trait", Trait)
def test_every_trait_is_declared_by_some_message(trait):
    assert with_trait(map(remark, catalogue()), trait)


def test_a_quickly_made_value_is_of_its_own_class_and_frozen():
    listing = Listing(name="Mill", fame=0.5)
    assert (type(listing), listing.address, replace(listing, fame=0.0)) == (Listing, "", Listing(name="Mill"))
    with pytest.raises(FrozenInstanceError):
        listing.name = "Inn"


@pytest.mark.parametrize("drawn", specimens.MAPS.values(), ids=specimens.MAPS)
def test_the_quick_writer_loses_nothing(drawn):
    pins = [replace(pin, listing=replace(pin.listing, source_id=0), confidence=0.0) for pin in drawn.places.items[:1]]
    rows = (*drawn.places.items, *pins)
    assert adapter_for(tuple[Place, ...]).validate_json(without_defaults(rows)) == rows
