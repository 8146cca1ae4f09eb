from dataclasses import replace

import pytest

from geoagent.domain.documents import Listing
from geoagent.domain.geodesy import destination
from geoagent.geoparse.position_checks import check_each, check_position, check_positions
from tests.geoparse.rows import at, doubts, km_off, pin_of, placed, source


def festival(name, prefecture, lat, lon):
    return Listing(name=name, address=prefecture, point=at(lat, lon), when="2026-08-01")


@pytest.mark.parametrize(
    "listing",
    [
        festival("高崎花火大会", "群馬県", 36.33, 138.99),
        festival("利根川大花火", "茨城県", 36.1, 139.79),
        festival("奥飛騨の夕べ", "岐阜県高山市", 36.19, 137.55),
        festival("戸田橋花火大会", "埼玉県", 35.797, 139.68),
        Listing(name="札幌ラーメン", address="東京都", point=at(35.69, 139.7)),
        Listing(name="Falls", address="New York", point=at(43.08, -79.06)),
        Listing(name="Sushi", address="near Roppongi Hills, Midtown", point=at(35.66, 139.73)),
    ],
)
def test_sound_coordinates_are_kept_without_a_doubt(gazetteer, listing):
    place = pin_of(gazetteer, listing)
    assert (place.point, place.location.precision, place.doubts) == (listing.point, "exact", ())


@pytest.mark.parametrize("wrong", [(35.7, 139.75), (36.7, 139.0)], ids=["another prefecture", "the same prefecture"])
def test_coordinates_far_from_the_town_in_the_title_are_doubted_and_mended(gazetteer, wrong):
    place = pin_of(gazetteer, festival("第5回 館林花火大会", "群馬県", *wrong))
    assert doubts(place) == ["position_far", "position_mended"]
    assert (place.location.local_name, place.location.precision) == ("館林市", "town")
    assert place.rivals[0].point == at(*wrong)


def test_coordinates_outside_the_prefecture_stay_where_nothing_better_is_known(gazetteer):
    place = pin_of(gazetteer, festival("夢花火", "群馬県", 34.7, 135.5))
    assert (place.point, doubts(place)) == (at(34.7, 135.5), ["position_outside"])


def test_a_swap_that_the_address_shows_is_mended_with_a_notice(gazetteer):
    notices = []
    place = pin_of(
        gazetteer, Listing(name="Forum", address="Rome, Italy", point=at(12.49, 41.89)), notify=notices.append
    )
    assert (place.point, doubts(place)) == (at(41.89, 12.49), ["axes_swapped"])
    assert [notice.code for notice in notices] == ["axes_mended"]


def test_zero_zero_is_no_position(gazetteer):
    assert km_off(pin_of(gazetteer, Listing(name="Forum", address="Rome, Italy", point=at(0, 0))), 41.89, 12.49) < 5


def test_the_open_sea_is_doubted_and_a_desert_is_not(gazetteer):
    rows = source(Listing(name="Buoy", point=at(30, -140)), Listing(name="Dune", point=at(21.5, -5.5)))
    places = placed(gazetteer, rows, km_from_land=lambda point: 500 if point.lon < -100 else 0)
    assert [doubts(place) for place in places.items] == [["at_sea"], []]


def test_seven_events_on_one_point_are_doubted_and_moved_where_the_name_says(gazetteer):
    names = ("土浦花火大会", "古河花火大会", "夢花火", "星まつり", "光の夕べ", "音楽祭", "納涼大会")
    places = placed(gazetteer, source(*(festival(name, "茨城県", 36.37, 140.47) for name in names))).items
    assert [place.location.local_name for place in places[:2]] == ["土浦市", "古河市"]
    assert all(doubts(place) == ["shared_point"] and place.location.precision == "town" for place in places[2:])


def test_many_events_at_one_named_venue_are_not_doubted(gazetteer):
    names = ("Jazz night", "Book fair", "Opera gala", "Quiz", "Film club")
    rows = (Listing(name=name, venue="Massey Hall", point=at(43.654, -79.379), when="2026-08-01") for name in names)
    assert not any(place.doubts for place in placed(gazetteer, source(*rows)).items)


def test_inspection_finds_a_pin_that_was_put_on_the_wrong_namesake(gazetteer):
    places = placed(gazetteer, source(Listing(name="Tower", address="Paris, Texas")))
    [place] = places.items
    wrong = replace(place, location=gazetteer.lookup("Paris")[0])
    assert check_positions(places, gazetteer) == ()
    [(_, verdict)] = check_positions(replace(places, items=(wrong,)), gazetteer)
    assert verdict.better == place.location


def test_a_suburb_that_the_gazetteer_lacks_is_not_taken_for_its_namesake_abroad(gazetteer):
    listing = Listing(name="Studio", address="12 Kingston Rd, Scarborough, ON, CA", point=at(43.68, -79.28))
    assert not pin_of(gazetteer, listing).doubts


@pytest.mark.parametrize("address", ["東京都港区芝公園4-2", "Tromsø, Norway", "Paris", "Suva, Fiji", "Texas"])
def test_a_list_gets_the_verdicts_that_its_rows_would_get_alone(gazetteer, address):
    mention = pin_of(gazetteer, Listing(name="Mill", address=address))
    points = [destination(mention.point, 37 * step, 1.5 * step) for step in range(60)]
    alone = [check_position(mention, point, gazetteer) for point in points]
    assert check_each([mention] * len(points), points, gazetteer) == alone
    assert alone[0].inside
