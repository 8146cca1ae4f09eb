"""What a message means in the light of the turns before it."""

import pytest

from tests.answers import TODAY, names


@pytest.fixture
def say(agent):
    def converse(*turns, **options):
        answer = None
        for turn in turns:
            answer = agent.ask(turn, today=TODAY, thread=answer and answer.thread, **options)
        return answer

    return converse


def test_a_place_that_was_only_located_is_looked_up_when_it_is_asked_about(say):
    answer = say("where is the British Museum", "is it free")
    assert (answer.status, answer.text) == ("complete", "British Museum is free.")


def test_a_day_alone_asks_whether_the_located_place_is_open(say):
    assert "closed" in say("show me the Musée d'Orsay", "can we go monday").text


def test_the_last_question_is_put_again_about_another_place(say):
    answer = say("is the British Museum free", "what about Tate Modern")
    assert (names(answer), answer.text) == (["Tate Modern"], "Tate Modern is free.")


def test_pins_that_are_asked_for_one_by_one_add_up_and_can_be_removed(say):
    answer = say("pin Kinkaku-ji", "pin Nijo Castle", "pin Kiyomizu-dera", "remove Kinkaku-ji")
    assert (answer.status, names(answer)) == ("complete", ["Nijo Castle", "Kiyomizu-dera"])


def test_named_pins_become_a_plan_in_their_town(say):
    answer = say("show me the Tower of London and Tate Modern", "make those into a day for me")
    assert answer.reading.anchor.name == "London"
    assert {"Tower of London", "Tate Modern"} <= set(names(answer))


def test_home_is_remembered_when_it_was_all_that_was_said(say):
    assert say("I live in Kobe", "castles near home").reading.anchor.name == "Kobe"


def test_near_reaches_further_when_nothing_is_close(say):
    answer = say("aquariums near me", here=(34.702, 135.496))
    assert (answer.reading.radius_km, "Osaka Aquarium Kaiyukan" in names(answer)) == (25, True)


def test_a_distance_that_was_given_is_not_widened(say):
    assert say("aquariums within 2 km of me", here=(34.702, 135.496)).status == "empty"


def test_the_nearest_is_one_and_may_lie_outside_the_town(say):
    assert names(say("sights in Munich", "what's the nearest airport")) == ["Munich Airport"]


def test_a_town_with_dates_has_its_sights_as_well_as_its_events(say):
    assert "Kenroku-en" in names(say("going to Kanazawa next month, what's good"))


def test_an_island_that_is_dropped_takes_its_sights_along(say):
    before, after = (names(say("sights in Hiroshima Prefecture", *more)) for more in ((), ("drop Miyajima",)))
    assert "Itsukushima Shrine" in {*before} - {*after}
    assert "Hiroshima Castle" in after


def test_a_sight_that_was_seen_stays_out_of_a_plan_under_any_of_its_names(say):
    assert "Kinkaku-ji" in names(say("2 days in Kyoto"))
    assert "Kinkaku-ji" not in names(say("2 days in Kyoto, 金阁寺 seen already"))


def test_a_day_in_a_town_is_not_spent_in_its_better_known_neighbour(say):
    stops = names(say("1 day in Yokohama"))
    assert "Minato Mirai" in stops
    assert "Great Buddha of Kamakura" not in stops


def test_a_plan_that_lies_wholly_next_door_owns_up(say):
    answer = say("1 day in Oakland")
    assert (answer.status, "Every stop lies outside Oakland" in answer.text) == ("partial", True)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("which is bigger, Kyoto or Osaka", "Osaka (2) is bigger than Kyoto (1), by population"),
        ("which is further north, Rome or New York", "Rome (1) is further north than New York City (2)."),
    ],
)
def test_two_places_are_compared(say, question, reply):
    assert say(question).text.startswith(reply)
