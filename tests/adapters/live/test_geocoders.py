"""What is particular to each geocoder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.adapters.live import live_geocoders
from geoagent.adapters.live.candidates import GeocoderHit, bearing_the_name
from geoagent.domain.locations import Location
from tests.fakes import geocoders
from tests.fakes.wiring import MemoryCache, NotingPacer, live_settings
from tests.fakes.world import EAST_FUCHU, OUTBACK, PARK, Spot, around


@pytest.fixture
def connect(serve):
    def geocoder_at(setting, answer):
        server = serve(answer)
        return live_geocoders(live_settings(**{setting: server.url}), MemoryCache(), NotingPacer())[0], server

    return geocoder_at


def bears(query, name, precision="venue"):
    location = Location(id="1", name=name, point=PARK.point, precision=precision, geocoder="test")
    candidate = GeocoderHit(location=location, names=(name,), surroundings=("Central", "Tokyo", "東京都", "墨田区"))
    return bool(bearing_the_name(query, [candidate], None))


@pytest.mark.parametrize(
    ("query", "name", "precision"),
    [
        ("sumida park tokyo", "Sumida Park", "venue"),
        ("The Kinkakuji", "Kinkakuji", "venue"),
        ("Kinkaku-ji, Kyoto", "Kinkakuji", "venue"),
        ("Sumidda Park", "Sumida Park", "venue"),
        ("Kiasma", "Museum of Modern Art Kiasma", "venue"),
        ("10, Downing St, London", "Downing Street 10", "venue"),
        ("99 Downing Street", "Downing Street", "street"),
        ("東京都墨田区 隅田公園", "隅田公園", "venue"),
        ("隅田公園（墨田区）", "区立隅田公園", "venue"),
        ("押上駅", "押上", "station"),
    ],
)
def test_a_name_is_recognised_in_the_ways_that_people_write_it(query, name, precision):
    assert bears(query, name, precision)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Famous Sight 1", "Famous Sight"),
        ("Central Park", "Park Cafe"),
        ("Tokyo", "Hotel Tokyo"),
        ("museum", "Bank Museum"),
        ("Ueno Park", "Ueda Park"),
        ("12 Downing Street", "Downing Street 10"),
        ("公園", "隅田公園"),
        ("隅田公園前歯科", "隅田公園"),
    ],
)
def test_a_different_place_with_a_similar_name_is_not_taken(query, name):
    assert not bears(query, name)


@given(st.text(st.characters(categories=["Ll", "Lo"], max_codepoint=0x7A), min_size=1), st.text())
def test_a_place_bears_its_own_name_whatever_follows_the_comma(name, qualifier):
    assert bears(f"{name},{qualifier}", name)


@pytest.mark.parametrize(
    ("setting", "fake"), [("nominatim_url", geocoders.nominatim), ("photon_url", geocoders.photon)]
)
def test_a_qualifier_chooses_among_namesakes(connect, setting, fake):
    first = connect(setting, fake)[0].geocode("Fuchu, Tokyo")[0]
    assert (first.label, first.point, first.id) == (
        "Fuchu, Tokyo" + ", Japan" * ("nom" in setting),
        EAST_FUCHU.point,
        "osm:way/4",
    )
    assert 0.2 < first.extent_km < 0.4


def test_nominatim_gets_a_box_in_its_own_order_but_none_across_the_date_line(connect):
    nominatim, server = connect("nominatim_url", geocoders.nominatim)
    nominatim.geocode("Pier", around("A", 10, 100, 10))
    nominatim.geocode("Pier", around("B", -16.8, 179.9))
    assert [round(float(edge)) for edge in server.asked[0].params["viewbox"].split(",")] == [100, 10, 100, 10]
    assert "viewbox" not in server.asked[1].params


def test_photon_is_asked_again_for_local_names_where_english_hides_the_match(connect):
    church = Spot(9, "White Cathedral", "Valkokirkko", 60.17, 24.95, "amenity=place_of_worship", *"ABCD")
    photon, server = connect("photon_url", lambda asked: geocoders.photon(asked, [church]))
    assert photon.geocode("Valkokirkko", language="ja")[0].point == church.point
    assert [asked.params["lang"] for asked in server.asked] == ["en", "default"]


def test_a_river_is_not_given_as_a_venue(connect):
    river = Spot(9, "Edo River", "江戸川", 35.7, 139.9, "waterway=river", *"ABCD")
    photon, _ = connect("photon_url", lambda asked: geocoders.photon(asked, [river]))
    assert photon.geocode("江戸川")[0].precision == "district"


@pytest.mark.parametrize(
    ("query", "title", "precision"),
    [
        ("東京都墨田区向島1-3-5", "東京都墨田区向島一丁目３番５号", "venue"),
        ("〒131-0033 墨田区向島１丁目３−５ 三階", "東京都墨田区向島一丁目３番", "street"),
        ("墨田区向島1-3", "東京都墨田区向島一丁目", "district"),
        ("北海道札幌市中央区北12条西20丁目", "北海道札幌市中央区北十二条西二十丁目", "district"),
        ("神奈川県箱根町元箱根6", "神奈川県足柄下郡箱根町元箱根", "district"),
        ("千代田区神保町", "東京都千代田区神保町", "district"),
        ("箱根町", "神奈川県足柄下郡箱根町", "town"),
        ("埼玉県", "埼玉県", "region"),
        ("墨田区向島12-3", "東京都墨田区向島一丁目", None),
        ("東京都墨田区架空公園", "東京都墨田区", None),
    ],
)
def test_gsi_is_believed_only_as_far_as_its_title_is_the_address(connect, query, title, precision):
    gsi, _ = connect("gsi_url", lambda _: [geocoders.gsi_feature(title)])
    assert [place.precision for place in gsi.geocode(query)] == ([precision] if precision else [])


def test_gsi_is_asked_only_in_japanese_and_about_japan(connect):
    gsi, server = connect("gsi_url", geocoders.gsi)
    assert gsi.geocode("Sumida Park") == gsi.geocode("隅田公園", OUTBACK) == ()
    assert not server.asked


@pytest.mark.parametrize("radius_km", [5, 6000])
def test_photon_keeps_its_bias_in_an_area_of_any_size(connect, radius_km):
    twins = [Spot(n, "Mill", "Mill", -40 + n / 100, -60, "tourism=museum", *"ABCD") for n in range(12)]
    near = Spot(99, "Mill", "Mill", 0, 100, "tourism=museum", *"ABCD")
    photon, _ = connect("photon_url", lambda asked: geocoders.photon(asked, [*twins, near]))
    assert photon.geocode("Mill", around("A", 0, 100, radius_km))[0].point == near.point
