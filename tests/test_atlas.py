"""The atlas and the gazetteer, as programs meet them."""

import os
import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent import GeoAgent
from geoagent.adapters.atlas import open_atlas
from geoagent.adapters.atlas.table import SOURCES, items, read_entries
from geoagent.adapters.cached_index import CachedIndex
from geoagent.domain.geodesy import Point, distance_km
from geoagent.geoparse.geoparser import Geoparser
from geoagent.ports.source import Query
from geoagent.text.topics import find_topics
from tests.conftest import INDEXES


@pytest.fixture(scope="module")
def atlas():
    return open_atlas(INDEXES)


@pytest.fixture(scope="module")
def geoparser(gazetteer, atlas):
    return Geoparser(gazetteer, (atlas,), spellings=atlas)


def where(agent, name):
    return agent.run(f'it = locate(name="{name}")\npins = pin_areas(areas=[it])\nresult = draw_map(places=pins)')


def found(agent, topic, place, radius_km=None):
    around = f"near=it, radius_km={radius_km}" if radius_km else "within=it"
    answer = agent.run(f"""
it = locate(name="{place}")
pages = search(text="{topic}", {around})
mentions = extract_places(documents=pages, topic="{topic}")
placed = geocode(mentions=mentions, near=it)
merged = merge_duplicates(places=placed)
inside = filter_by_area(places=merged, around=it{f", radius_km={radius_km}" if radius_km else ""})
result = draw_map(places=inside)""")
    return {pin["properties"]["name"]: pin["properties"] for pin in pins_of(answer)}


def pins_of(answer):
    return [each for each in answer.places["features"] if each["geometry"]["type"] == "Point"]


def test_the_atlas_is_large_and_every_entry_is_whole():
    entries = list(read_entries())
    kinds = Counter(items(entry.kinds)[0] for entry in entries)
    assert len(entries) - kinds["airport"] >= 8_000
    assert kinds["airport"] >= 3_500
    assert [kind for kind in kinds if not find_topics(kind)] == []
    assert {entry.source for entry in entries} <= set(SOURCES)
    assert [entry.name for entry in entries if not 0 < float(entry.fame) <= 1] == []
    assert [entry.name for entry in entries if entry.stands_at and entry.precision == "venue"] == []


@pytest.mark.parametrize(
    ("name", "lat", "lon", "km"),
    [
        ("BOS", 42.36, -71.01, 3),
        ("jfk", 40.64, -73.78, 3),
        ("大洗磯前神社", 36.316, 140.587, 2),  # by one of two districts called 磯浜町
        ("Ortaköy Mosque", 41.047, 29.027, 1),
        ("Isola Bella", 45.895, 8.527, 3),
        ("Lake Como", 46.0, 9.26, 10),  # which Natural Earth draws at Lake Maggiore
        ("Royal Botanic Garden Sydney", -33.864, 151.217, 2),  # whose record has another garden's position
        ("Kusatsu Onsen", 36.623, 138.597, 2),
        ("Heathrow", 51.47, -0.46, 3),
        ("Pisa", 43.715, 10.40, 2),  # and not its airport
        ("Boston airport", 42.36, -71.01, 3),
        ("チャンギ空港", 1.36, 103.99, 4),
        ("Milano Centrale", 45.486, 9.204, 1),
        ("Munich central station", 48.14, 11.56, 1),
        ("Bonn, DE", 50.73, 7.10, 5),
        ("Lyon, FR", 45.75, 4.85, 5),
        ("Dover, DE", 39.16, -75.52, 5),
        ("Boise, ID 83702", 43.61, -116.20, 5),
        ("69001 Lyon", 45.75, 4.85, 5),
        ("Lyon 69001", 45.75, 4.85, 5),
        ("London SW1A 1AA", 51.51, -0.13, 5),
        ("Sault Ste. Marie", 46.52, -84.33, 5),
        ("Sta. Cruz de Tenerife", 28.47, -16.25, 5),
        ("Petra", 30.33, 35.44, 3),
        ("Kilimanjaro", -3.07, 37.35, 10),
        ("アンコールワット", 13.41, 103.87, 2),
        ("Schloss Neuschwanstein", 47.558, 10.75, 1),
        ("Cathedral of Seville", 37.386, -5.993, 1),
        ("Tiger's Nest Monastery", 27.49, 89.36, 2),
        ("Machu Pichu", -13.16, -72.55, 3),
        ("Iguazu Falls, Brazil", -25.69, -54.44, 5),
        ("Soho, New York", 40.72, -74.0, 2),
        ("Tulum", 20.21, -87.46, 2),
        ("GOA", 15.4, 74.0, 60),
        ("Big Apple", 40.71, -74.01, 10),
        ("High Line", 40.75, -74.0, 3),
        ("Stari Most", 43.337, 17.815, 0.5),
        ("Chenonceau castle", 47.325, 1.07, 1),
        ("Naples Cathedral", 40.85, 14.26, 3),
        ("Eiffelturm", 48.858, 2.294, 1),
        ("羅浮宮", 48.861, 2.336, 1),
        ("콜로세움", 41.89, 12.492, 1),
        ("MoMA", 40.761, -73.978, 1),
        ("Beppu Onsen", 33.28, 131.5, 10),
        ("Central Park, Cluj-Napoca", 46.77, 23.58, 1),
    ],
)
def test_a_name_resolves_as_people_mean_it(geoparser, name, lat, lon, km):
    assert distance_km(geoparser.locate(name).anchor.point, Point(lat=lat, lon=lon)) < km


@pytest.mark.parametrize(
    "name", ["90210", "XQZ", "1600 Pennsylvania", "Bonn, FR", "Lumberjack Centrale", "sea", "Taj Mahal Restaurant"]
)
def test_a_name_is_never_cut_down_to_a_far_off_namesake(geoparser, name):
    assert geoparser.locate(name) is None


@pytest.mark.parametrize(
    ("name", "province"),
    [
        ("Old Faithful", "Wyoming"),
        ("Mont Saint-Michel", "Normandie"),
        ("Marrakesh", "Marrakech-Safi"),
        ("Shiraz", "Fars"),
    ],
)
def test_a_place_lies_in_its_own_province(geoparser, name, province):
    assert province in geoparser.locate(name).anchor.context


def test_a_sight_whose_name_many_towns_have_is_found_only_with_its_town(atlas):
    assert list(atlas.named(["Stone Bridge", "Stone Bridge, Skopje"])) == ["Stone Bridge, Skopje"]


def test_a_close_call_between_sights_shows_its_rival(geoparser):
    area = geoparser.locate("Frauenkirche")
    assert {place.context.split(",")[0] for place in (area.anchor, *area.rivals)} >= {"Dresden", "Munich"}


def test_a_place_in_both_the_gazetteer_and_the_atlas_is_not_its_own_rival(geoparser):
    assert [geoparser.locate(name).rivals for name in ("Lake Baikal", "Grand Canyon", "Hallstatt")] == [()] * 3


@given(st.text(max_size=40))
def test_any_text_is_found_or_not_without_an_error(geoparser, atlas, text):
    area = geoparser.locate(text)
    assert area is None or area.anchor.name
    assert len(geoparser.near_spellings(text)) <= 3
    assert all(document.listings for document in atlas.search(Query(words=text, limit=3)).documents)


def test_an_unknown_place_is_not_found_and_near_spellings_are_offered(agent):
    answer = where(agent, "Noyschwanstain Castle")
    assert answer.status == "needs_input"
    assert "Did you mean Neuschwanstein Castle" in answer.text


def test_a_citys_museums_come_with_their_source_and_the_best_known_first(agent):
    museums = found(agent, "museums", "Madrid")
    assert next(iter(museums)) == "Prado Museum"
    (evidence, *_) = museums["Prado Museum"]["evidence"]
    assert evidence["model_written"]
    assert "position from" in evidence["source"]


@pytest.mark.parametrize(
    ("topic", "place", "member", "stranger"),
    [
        ("art museums", "Milan", "Museo Poldi Pezzoli", "Milan Natural History Museum"),
        ("parks", "London", "St James's Park", "Park Lane"),
        ("palaces", "Paris", "Luxembourg Palace", "Tuileries Palace"),
        ("castles", "Munich", "Nymphenburg Palace", "Palais Holnstein"),
    ],
)
def test_a_kind_has_its_famous_members_and_no_strangers(agent, topic, place, member, stranger):
    names = found(agent, topic, place)
    assert stranger not in names
    assert member in names


def test_a_derived_place_that_a_model_corrected_says_so_and_dates_its_record(agent):
    (evidence, *_) = found(agent, "squares", "Paris")["Place de la Concorde"]["evidence"]
    assert evidence["model_written"]
    assert re.search("201[46]", evidence["source"])


def test_a_japanese_answer_has_japanese_names_for_foreign_sights_and_countries(agent):
    answer = agent.ask("韓国の宮殿")
    assert pins_of(answer)[0]["properties"]["name"] == "景福宮"
    assert "South Korea" not in answer.text


def test_a_states_national_parks_leave_out_its_neighbours(agent):
    parks = set(found(agent, "national parks", "Utah"))
    assert {"Zion National Park", "Bryce Canyon National Park", "Arches National Park"} <= parks
    assert not parks & {"Grand Canyon", "Mesa Verde National Park"}


def test_a_sight_with_no_record_of_its_own_says_where_it_stands(agent):
    spots = found(agent, "anime", "Tokyo")
    assert {"Akihabara", "Ghibli Museum"} <= set(spots)
    assert spots["Nakano Broadway"]["precision"] == "district"
    assert "stands at Nakano" in spots["Nakano Broadway"]["doubts"][0]


def test_a_located_sight_with_no_record_of_its_own_is_in_doubt(agent):
    (pin,) = pins_of(where(agent, "Hobbiton"))
    assert "stands at Matamata" in pin["properties"]["doubts"][0]


def test_a_park_in_a_province_that_is_named_like_a_town_stays_where_it_is(agent):
    assert found(agent, "national parks", "Costa Rica")["Corcovado National Park"]["doubts"] == []


def test_mountains_are_ranked_by_height_and_a_lesser_known_one_may_be_missing(agent):
    answer = agent.ask("the 3 biggest mountains in Japan")
    names = [pin["properties"]["name"] for pin in pins_of(answer)]
    assert names[:2] == ["Mount Fuji", "Mount Kita"]
    assert names[2] in ("Mount Okuhotaka", "Mount Aino")  # both 3,190 m
    assert "may be missing" in answer.text


def test_towns_are_found_by_size_without_the_quarters_of_the_city(agent):
    towns = list(found(agent, "towns", "Lyon", 60))
    assert towns[0] == "Saint-Étienne"
    assert [town for town in towns if town.startswith("Lyon")] == []


def test_capitals_are_capitals_and_not_the_biggest_cities(agent):
    capitals = set(found(agent, "capitals", "South America"))
    assert {"Brasília", "Lima", "Quito"} <= capitals
    assert "São Paulo" not in capitals


def test_japans_stations_are_found_in_the_gazetteer(agent):
    assert any(name.startswith("Asakusa") for name in found(agent, "stations", "Senso-ji", 1))


def damage(path, *, keep_time=False):
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(before.st_size * 4 // 10)
        file.write(bytes(before.st_size * 5 // 10))
    if keep_time:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def numbers(path):

    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE numbers (word)")
        database.executemany("INSERT INTO numbers VALUES (?)", [(f"number {n}",) for n in range(5000)])


@pytest.mark.parametrize("keep_time", [False, True], ids=["overwritten", "decayed"])
def test_an_index_that_is_damaged_in_the_middle_is_rebuilt(tmp_path, keep_time):
    damage(CachedIndex(tmp_path / "numbers-1.sqlite", numbers).path, keep_time=keep_time)
    index = CachedIndex(tmp_path / "numbers-1.sqlite", numbers)
    assert index.rows("SELECT count(*) FROM numbers") == [(5000,)]
    assert index.was_damaged


def test_damage_that_leaves_every_page_valid_is_rebuilt_too(tmp_path):
    path = CachedIndex(tmp_path / "numbers-1.sqlite", numbers).path
    path.write_bytes(path.read_bytes().replace(b"number 4242", b"mumber 4242"))
    assert CachedIndex(path, numbers).rows("SELECT count(*) FROM numbers WHERE word LIKE 'number%'") == [(5000,)]


def test_a_copied_index_is_not_built_again(tmp_path):
    path = CachedIndex(tmp_path / "numbers-1.sqlite", numbers).path
    os.utime(path, (0, 0))
    assert not CachedIndex(path, lambda path: pytest.fail("built again")).was_damaged


def test_doctor_sees_damaged_indexes_and_mends_them(tmp_path, monkeypatch, geoagent):
    with GeoAgent() as agent:
        engine = agent._workspace.engine
        indexes = [each.index.path for each in (engine.gazetteer, engine.atlas, engine.guide)]
    cache = tmp_path / "cache"
    cache.mkdir()
    (cache / indexes[0].name).symlink_to(indexes[0])
    for path in (*indexes[1:], *(path.with_suffix(".seal") for path in indexes)):
        shutil.copy2(path, cache)
    damage(cache / indexes[1].name, keep_time=True)
    os.truncate(cache / indexes[2].name, indexes[2].stat().st_size // 2)
    monkeypatch.setenv("GEOAGENT_CACHE", str(cache))
    status, first, _ = geoagent("doctor", "--json")
    assert (status, first.count("was damaged")) == (0, 2)
    assert "was damaged" not in geoagent("doctor", "--json")[1]
