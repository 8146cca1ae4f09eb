import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.adapters.gazetteer import compiler, open_gazetteer
from geoagent.domain.errors import SettingsError
from geoagent.domain.geodesy import Box, Point, distance_km


def first(gazetteer, name):
    return gazetteer.lookup(name)[0]


@pytest.mark.parametrize(
    "names",
    [
        ("Shinjuku Station", "新宿駅"),
        ("Koshigaya", "越谷市", "越谷", "こしがや", "Koshigaya-shi"),
        ("茅ヶ崎市", "茅ケ崎市", "茅が崎市"),
        ("Tokyo", "TOKYO", "Tōkyō", "東京", "东京", "도쿄"),
        ("Osaka", "大阪", "오사카"),
        ("St. Louis", "Saint Louis", "st louis"),
        ("Baghdad", "バグダード", "バグダッド"),
        ("Lake Biwa", "琵琶湖"),
    ],
)
def test_spellings_of_one_name_find_one_place(gazetteer, names):
    assert len({first(gazetteer, name).id for name in names}) == 1


def test_a_place_says_where_it_lies_and_who_vouches_for_it(gazetteer):
    ward = first(gazetteer, "横浜市金沢区")
    assert ward.label == "Kanazawa Ward, Yokohama, Kanagawa Prefecture, Japan"
    assert [gazetteer.get(parent).local_name for parent in ward.parents] == ["横浜市", "神奈川県", "日本"]
    assert (ward.country, ward.timezone, ward.precision) == ("JP", "Asia/Tokyo", "town")
    assert 3 < ward.extent_km < 15
    assert "CC BY" in ward.credit


def test_a_label_does_not_repeat_the_name(gazetteer):
    assert [first(gazetteer, name).label for name in ("Tokyo", "Berlin")] == ["Tokyo, Japan", "Berlin, Germany"]


def test_japan_has_all_its_prefectures_and_no_municipality_twice(gazetteer):
    assert all(gazetteer.get(f"jp:{code:02}").precision == "region" for code in range(1, 48))
    assert [len(gazetteer.lookup(name)) for name in ("横浜市", "盛岡市", "神戸市", "竹富町")] == [1, 1, 1, 1]


def test_a_former_municipality_lies_in_its_successor(gazetteer):
    assert first(gazetteer, "西東京市").id in first(gazetteer, "保谷市").parents


def test_a_common_district_name_is_narrowed_to_one_town(gazetteer):
    assert len(gazetteer.lookup("本町")) > 100
    (district,) = gazetteer.lookup("本町", within=first(gazetteer, "渋谷区"))
    assert gazetteer.get(district.id) == district


def test_codes_are_senses_but_not_names(gazetteer):
    assert gazetteer.lookup("TX") == ()
    assert [(sense.form, sense.location.name) for sense in gazetteer.senses("TX")] == [("code", "Texas")]


def test_many_names_at_once_have_the_senses_that_each_has_alone(gazetteer):
    places = ["San Jose", "St. John’s", "São Paulo", "New\nYork", "TX", "横浜", "バグダード", "バグダッド"]
    for names in (places, places[:3], places[:1]):
        found = gazetteer.senses_of(["Xqzzyx", "", "\ud800", *names])
        assert found == {name: gazetteer.senses(name) for name in names}


def test_prefixes_come_longest_first(gazetteer):
    assert gazetteer.prefixes("越谷市花火大会")[:2] == ("越谷市", "越谷")


def test_the_nearest_places_come_closest_first(gazetteer):
    point = Point(lat=35.6812, lon=139.7671)
    stations = gazetteer.nearest(point, "station", limit=20)
    distances = [distance_km(point, station.point) for station in stations]
    assert (stations[0].name, len(stations), distances) == ("Tokyo Station", 20, sorted(distances))
    assert gazetteer.nearest(Point(lat=48.85, lon=2.35), "station") == ()
    assert gazetteer.nearest(Point(lat=-90, lon=0))


@pytest.mark.parametrize(
    ("box", "largest"),
    [
        (Box(south=34, west=135, north=35.2, east=136), "Osaka"),
        (Box(south=-50, west=165, north=0, east=-170), "Auckland"),
    ],
)
def test_the_largest_towns_of_a_box_even_across_the_date_line(gazetteer, box, largest):
    towns = gazetteer.largest_towns(box, 10)
    assert (towns[0].name, len(towns)) == (largest, 10)
    assert all(box.contains(town.point) for town in towns)


@given(st.text(st.characters(exclude_categories=()), max_size=200))
def test_any_text_may_be_asked_for(gazetteer, text):
    assert all(gazetteer.get(place.id) == place for place in gazetteer.lookup(text)[:3])
    assert all(text.startswith(prefix) and gazetteer.senses(prefix) for prefix in gazetteer.prefixes(text))
    assert gazetteer.get(text) is None
    assert gazetteer.members(text) == ()


def test_threads_share_one_gazetteer(gazetteer):
    points = [Point(lat=35 + step / 50, lon=139) for step in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(gazetteer.nearest, points)) == [gazetteer.nearest(point) for point in points]


@pytest.fixture
def compilations(gazetteer, monkeypatch):
    """Stands in for the slow compilation, by copying the finished index."""
    finished = gazetteer.index.path
    calls = []

    def copy(path, progress):
        calls.append(threading.get_ident())
        path.write_bytes(finished.read_bytes())

    monkeypatch.setattr(compiler, "compile_index", copy)
    return calls


def test_an_index_is_compiled_once_and_again_only_if_it_is_cut_short(tmp_path, compilations):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(open_gazetteer, [tmp_path] * 3))
    assert len(compilations) == 1
    (index,) = tmp_path.glob("*.sqlite")
    os.truncate(index, 50_000)
    assert open_gazetteer(tmp_path).lookup("Osaka")
    assert len(compilations) == 2
    index.unlink()


def test_an_index_that_is_damaged_while_it_is_open_is_compiled_again(tmp_path, compilations, gazetteer):
    opened = open_gazetteer(tmp_path)
    (osaka, *_) = opened.senses("Osaka")
    os.truncate(opened.index.path, 50_000)
    assert osaka.location == gazetteer.lookup("Osaka")[0]
    assert len(compilations) == 2
    opened.index.path.unlink()


def test_a_cache_that_cannot_be_written_names_the_way_out(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SettingsError, match="GEOAGENT_CACHE"):
        open_gazetteer(tmp_path / "file" / "cache")


@pytest.mark.server
def test_a_waiting_process_takes_over_from_one_that_is_killed(tmp_path):
    code = (
        "import sys; from geoagent.adapters.gazetteer import open_gazetteer;"
        "gazetteer = open_gazetteer(sys.argv[1], lambda _, done, total: print(done, total, flush=True));"
        "print(gazetteer.lookup('Timbuktu')[0].country)"
    )
    command = [sys.executable, "-c", code, str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as killed:
        for _ in range(3):
            killed.stdout.readline()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as waiting:
            killed.kill()
            *progress, answer = waiting.communicate(timeout=600)[0].splitlines()
    done, total = progress[-1].split()
    assert (answer, done) == ("ML", total)
    assert len(list(tmp_path.glob("*.sqlite"))) == 1
    assert not list(tmp_path.glob("*.part"))
