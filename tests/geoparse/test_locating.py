import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.domain.geodesy import Point
from geoagent.domain.locations import Location
from geoagent.geoparse.geoparser import Geoparser


@pytest.fixture
def locate(gazetteer):
    return Geoparser(gazetteer).locate


class Sights:
    def __init__(self, *places):
        self._places = [
            Location(id=f"sight:{lat}", name=name, point=Point(lat=lat, lon=lon), precision="venue", geocoder="library")
            for name, lat, lon in places
        ]

    def named(self, names, within=None):
        inside = [place for place in self._places if within is None or within.contains(place.point)]
        found = {name: tuple(place for place in inside if place.name.lower() == name.lower()) for name in names}
        return {name: places for name, places in found.items() if places}


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        ("paris", "Paris, Île-de-France, France"),
        ("Paris, Texas", "Paris, Texas, United States"),
        ("springfield il", "Springfield, Illinois, United States"),
        ("London Ontario", "London, Ontario, Canada"),
        ("Fuchu, Hiroshima, Japan", "Fuchu, Hiroshima Prefecture, Japan"),
        ("広島の府中", "Fuchu, Hiroshima Prefecture, Japan"),
        ("東京都府中市", "Fuchu, Tokyo Metropolis, Japan"),
        ("Tokyo Shibuya", "Shibuya, Tokyo, Japan"),
        ("nyc", "New York City, New York, United States"),
        ("New York", "New York City, New York, United States"),
        ("New York State", "New York, United States"),
        ("downtown la", "Los Angeles, California, United States"),
        ("the Netherlands", "Netherlands"),
        ("Oklahoma", "Oklahoma, United States"),
        ("München", "Munich, Bavaria, Germany"),
        ("大阪市内", "Osaka, Japan"),
        ("都内", "Tokyo Metropolis, Japan"),
        ("中央区", "Chuo, Tokyo, Japan"),
        ("Asakusa", "Asakusa, Taito, Tokyo, Japan"),
    ],
)
def test_a_name_is_read_as_people_mean_it(locate, asked, label):
    assert locate(asked).anchor.label == label


@pytest.mark.parametrize(
    "asked",
    ["", " ?! ", "August", "me", "or", "home", "nice weather", "公園", "Xyzzyville", "Gondor", "Tokyo Tower",
     "Central Park", "Springfield, Narnia", "Paris, Japan", "Osaka " * 5000],
)  # fmt: skip
def test_an_unknown_name_is_never_a_plausible_place(locate, asked):
    assert locate(asked) is None


@pytest.mark.parametrize(("asked", "name"), [("Tokoy", "Tokyo"), ("sapporro", "Sapporo"), ("Londn, England", "London")])
def test_a_corrected_typo_shows(locate, asked, name):
    area = locate(asked)
    assert (area.anchor.name, area.asked_as) == (name, asked)


def test_only_namesakes_that_could_be_meant_are_rivals(locate):
    assert [rival.context for rival in locate("Portland").rivals] == ["Maine, United States"]
    assert "Hiroshima" in locate("府中").rivals[0].context
    assert [locate(name).rivals for name in ("Paris", "Tokyo", "Hokkaido", "Portland, Maine")] == [()] * 4


@pytest.mark.parametrize("name", ["府中", "Springfield", "Portland"])
def test_each_rival_has_a_label_that_leads_to_it(locate, name):
    rivals = locate(name).rivals
    assert [locate(rival.label).anchor for rival in rivals] == list(rivals)


@pytest.mark.parametrize(
    ("name", "context"),
    [("bruges", "Belgium"), ("santorini", "Greece"), ("讃岐高松", "Kagawa"), ("安芸の宮島", "Hiroshima")],
)
def test_travellers_names_are_known(locate, name, context):
    assert context in locate(name).anchor.context


def test_the_area_of_the_question_chooses_among_namesakes(locate):
    assert locate("Portland", near=locate("Boston")).anchor.context == "Maine, United States"
    assert "Osaka" in locate("北区", near=locate("大阪市")).anchor.context


def test_a_region_is_made_of_its_members(locate):
    assert {member.local_name for member in locate("首都圏").members} == {"東京都", "神奈川県", "埼玉県", "千葉県"}
    assert locate("1都3県").anchor == locate("首都圏").anchor
    assert len(locate("kanto region").members) == 7
    assert {member.country for member in locate("Scandinavia").members} == {"DK", "NO", "SE"}


def test_a_landmark_is_found_and_the_one_in_the_named_town_preferred(gazetteer):
    sights = Sights(("Central Park", 40.78, -73.97), ("Central Park", 35.69, 139.69))
    locate = Geoparser(gazetteer, [sights]).locate
    assert locate("central park").anchor.point.lat == 40.78
    assert locate("Central Park, Tokyo").anchor.point.lat == 35.69
    assert locate("Central Park", near=locate("Tokyo")).anchor.point.lat == 35.69


def test_landmarks_are_found_in_running_text(gazetteer):
    parse = Geoparser(gazetteer, [Sights(("Zojoji Temple", 35.66, 139.75), ("増上寺", 35.66, 139.75))]).parse
    assert [found.name for found in parse("We walked past Zojoji Temple at dusk.")] == ["Zojoji Temple"]
    assert [found.name for found in parse("港区の増上寺で")] == ["港区", "増上寺"]


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from(" ,の東京市inTokyo"), max_size=60))
def test_any_name_gives_an_area_or_nothing(gazetteer, name):
    area = Geoparser(gazetteer).locate(name)
    assert area is None or (area.asked_as == name.strip() and area.anchor not in area.rivals)


@pytest.mark.parametrize(
    ("asked", "where", "rival"),
    [
        ("Springfield 62701", "Illinois", ""),
        ("Paris 75460", "Texas", "France"),
        ("75011 Paris", "France", "Texas"),
        ("Naples 34102", "Florida", ""),
        ("Naples 80121", "Italy", ""),
        ("London N6A 3N7", "Ontario", ""),
        ("府中市 726-0005", "Hiroshima", ""),
        ("Liverpool 2019", "England", "New South Wales"),
        ("Paris 7500", "France", "Texas"),
    ],
)
def test_a_postcode_chooses_among_namesakes_and_those_that_it_allows_stay_rivals(locate, asked, where, rival):
    area = locate(asked)
    assert where in area.anchor.label
    assert any(rival in each.label for each in area.rivals) if rival else not area.rivals
