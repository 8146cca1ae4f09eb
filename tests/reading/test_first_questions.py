from datetime import date

import pytest

from geoagent.domain import request as rq
from geoagent.domain.errors import InputError
from geoagent.domain.references import Position

OCTOBER = "dates 2026-10-01 2026-10-31"
SEPTEMBER = "dates 2026-09-01 2026-09-30"


@pytest.mark.parametrize(
    ("question", "language", "name"),
    [
        ("September fireworks near Osaka", "en", "Osaka"),
        ("firworks neer osaka in sept", "en", "osaka"),
        ("九月に大阪周辺で行われる花火大会を教えてください", "ja", "大阪"),
        ("9월에 도쿄 근처 불꽃놀이", "ko", "도쿄"),
        ("大阪附近九月的烟花", "zh", "大阪"),
        ("Feuerwerke in der Nähe von Osaka im September", "de", "Osaka"),
        ("feux d'artifice près d'Osaka en septembre", "fr", "Osaka"),
        ("fuegos artificiales cerca de Osaka en septiembre", "es", "Osaka"),
    ],
)
def test_one_question_reads_the_same_in_every_language(read, brief, question, language, name):
    message = read(question)
    assert (message.language, message.unread) == (language, ())
    assert brief(message) == {f"where {name} near", "interest fireworks", SEPTEMBER}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "I live in Denver and want to see castles in Wales",
            ["where Wales", "interest castle", "waypoint Denver home"],
        ),
        ("my sister and I want to see museums in Oslo", ["where Oslo", "interest museum"]),
        ("events coming up in Boston", ["where Boston", "interest events", "dates 2026-06-10"]),
        ("Rome, anything but museums", ["where Rome", "interest museum unwanted"]),
        ("奈良でお寺以外", ["where 奈良", "interest temple unwanted"]),
        (
            "already been to the Prado, other museums in Madrid?",
            ["where Madrid", "interest museum", "omission Prado seen"],
        ),
        ("parks in Kanto but not in Tokyo", ["where Kanto", "interest park", "where Tokyo outside"]),
        ("castles between Bonn and Mainz", ["where Bonn between", "where Mainz between", "interest castle"]),
        ("top 3 temples in Nara", ["where Nara", "interest temple", "rank 3"]),
        ("parks within 500m of Ueno Station", ["where Ueno Station near", "interest park", "reach 0.5"]),
        ("parks within ten miles of Leeds", ["where Leeds near", "interest park", "reach 16.09"]),
        ("上野駅から徒歩１０分以内の公園", ["where 上野駅 near", "interest park", "reach 10.0", "transport walk"]),
        ("lakes more than 40 km from Rome", ["where Rome near", "interest lake", "reach 40.0 True"]),
        ("events in northern Italy", ["where Italy north", "interest events"]),
        ("coffee near me", ["where here near", "interest cafe"]),
        ("近くのコンビニ", ["where here near", "interest convenience store"]),
        ("zen gardens in Kyoto", ["where Kyoto", "interest zen gardens"]),
        ("free museums in Rome", ["where Rome", "interest museum", "demand free"]),
        ("hotels in Rome with parking", ["where Rome", "interest hotel", "demand has parking"]),
        (
            "concerts in Rome in July or September",
            ["where Rome", "interest concert", "dates 2026-07-01 2026-07-31", SEPTEMBER],
        ),
        ("concerts in Melbourne this summer", ["where Melbourne", "interest concert", "dates 2026-12-01 2027-02-28"]),
        ("where is 90210", ["new locate", "waypoint 90210"]),
        ("where is Sault Ste. Marie", ["new locate", "waypoint Sault Ste. Marie"]),
        ("how far's Kobe from Nagoya", ["new measure", "waypoint Nagoya from", "waypoint Kobe to"]),
        ("how far is Kobe from Nagoya", ["new measure", "waypoint Nagoya from", "waypoint Kobe to"]),
        ("从京都到奈良怎么走", ["new route", "waypoint 京都 from", "waypoint 奈良 to"]),
        ("halfway between Lyon and Milan", ["new midpoint", "waypoint Lyon", "waypoint Milan"]),
        (
            "is Bath or Oxford closer to London",
            ["new compare", "waypoint London from", "waypoint Bath", "waypoint Oxford", "rank nearest"],
        ),
        ("i can get to kyoto in october, any festivals", ["where kyoto", "interest festival", OCTOBER]),
        ("never been to the Tower of London, show me London sights", ["where London", "interest attractions"]),
        ("where's cordoba, the argentinian one", ["new locate", "waypoint cordoba, Argentina"]),
        ("castles around Portugal", ["where Portugal", "interest castle"]),
        ("top 6 in Athens", ["where Athens", "rank 6"]),
        ("the largest city in Peru", ["where Peru", "interest town", "rank size 1"]),
        ("where is machu pichu", ["new locate", "waypoint machu pichu"]),
        (
            "which is further north, Rome or Chicago",
            ["new locate", "waypoint Rome", "waypoint Chicago", "ask which rank"],
        ),
        ("8月あたまの新潟の花火", ["where 新潟", "interest fireworks", "dates 2026-08-01 2026-08-10"]),
        (
            "barcelona two days, park guell + sagrada familia",
            ["new trip", "where barcelona", "length 2", "visit park guell", "visit sagrada familia"],
        ),
        (
            "2 days in Venice, must see Murano and Burano",
            ["new trip", "where Venice", "length 2", "visit Murano", "visit Burano"],
        ),
        ("金沢2泊3日", ["new trip", "where 金沢", "length 3"]),
        ("drei Tage in Wien ohne Museen", ["new trip", "where Wien", "length 3", "interest museum unwanted"]),
        ("3 days: 2 days in Tokyo, 1 day in Kyoto", ["new trip", "where Tokyo 2", "where Kyoto 1", "length 3"]),
        (
            "3 days in Tokyo, my flight lands at 4pm",
            ["new trip", "where Tokyo", "length 3", "passage arrival 16:00:00 flight"],
        ),
        (
            "a day in Paris, start 6pm, back by 1am",
            ["new trip", "where Paris", "length 1", "day_edge start 18:00:00", "day_edge end 01:00:00"],
        ),
        (
            "Kyoto 5-7 April. Dinner booked in Gion at 7pm on the 6th.",
            ["new trip", "where Kyoto", "dates 2027-04-05 2027-04-07", "visit Gion 2027-04-06 19:00:00 dinner True"],
        ),
    ],
)
def test_each_wish_gets_its_role_and_nothing_else_is_read_in(read, brief, question, expected):
    assert brief(read(question)) == set(expected)


def test_cuisines_are_no_destinations(read):
    message = read("Plan 3 days in Boise. We'd love to try French, Mediterranean, Indian, and Chinese cuisines.")
    assert [edit.wish.place.name for edit in message.edits[1:] if hasattr(edit.wish, "place")] == ["Boise"]


def test_a_wish_cites_its_words(read):
    question = "ugh ok so, castles in Wales pls"
    spans = [span for edit in read(question).edits[1:] for span in edit.wish.cited]
    assert [question[span.start : span.end] for span in spans] == ["Wales", "castles"]


@pytest.mark.parametrize("words", ["romantic", "quiet"])
def test_a_wish_that_nothing_can_hold_is_unread_and_never_searched_for(read, brief, words):
    message = read(f"{words} parks in Lisbon")
    assert [span.text for span in message.unread] == [words]
    assert brief(message) == {"where Lisbon", "interest park"}


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("beaches in nice", "nice"),
        ("bars in salt lake city", "salt lake city"),
        ("parks in Fuchu, Tokyo", "Fuchu, Tokyo"),
        ("明日香村の遺跡", "明日香村"),
        ("大阪市内の銭湯", "大阪市"),
        ("おすすめの東京の公園を探しています", "東京"),
        ("museums in Xyzzyville", "Xyzzyville"),
        ("cafes near the Leeds Needle", "Leeds Needle"),
    ],
)
def test_a_name_stays_whole_and_an_unknown_one_is_never_swapped_for_a_known_one(read, question, name):
    wishes = [edit.wish for edit in read(question).edits[1:]]
    assert [each.place.name.lower() for each in wishes if isinstance(each, rq.Where)] == [name.lower()]
    assert not any(isinstance(each, rq.Dates | rq.Demand) for each in wishes)


@pytest.mark.parametrize("text", ["-33.85, 151.2", "33.85 S 151.2 E", "33°51'S, 151°12'E", "南緯33.85度 東経151.2度"])
def test_coordinates_are_a_position(read, text):
    assert read(text).edits[1].wish.place == Position(lat=-33.85, lon=151.2)


@pytest.mark.parametrize(
    ("question", "locale", "day"),
    [
        ("concerts in Rome on 3/8", "en-US", date(2027, 3, 8)),
        ("concerts in Rome on 3/8", "en_GB", date(2026, 8, 3)),
        ("concerts in Rome on 13/8", "", date(2026, 8, 13)),
        ("concerts in Rome on 8/13", "en-GB", date(2026, 8, 13)),
        ("conciertos en Roma el 3/8", "", date(2026, 8, 3)),
        ("ローマで3/8のコンサート", "", date(2027, 3, 8)),
    ],
)
def test_the_order_of_day_and_month_follows_the_language_or_the_locale(read, brief, question, locale, day):
    assert f"dates {day} {day}" in brief(read(question, locale=locale))


def test_a_date_that_nothing_settles_is_asked_about_and_the_reply_settles_it(read, brief):
    asked = read("concerts in Rome on 3/8")
    assert not asked.edits
    assert "dates 2026-08-03 2026-08-03" in brief(read("August", question_back=asked.question_back))


@pytest.mark.parametrize(
    ("question", "message"),
    [("", "empty"), (" ?! ", "empty"), ("a" * 2001, "2,000"), ("show 139.7, 35.6", "latitude .* first")],
)
def test_a_question_that_cannot_be_read_says_why(read, question, message):
    with pytest.raises(InputError, match=message):
        read(question)


@pytest.mark.parametrize(
    ("question", "unread"),
    [("museums in Tromso zorblax", ["zorblax"]), ("museums in Tromso plaese", []), ("museums in Tromso, cheers", [])],
)
def test_a_word_that_nobody_knows_is_unread_unless_it_is_a_slip(read, brief, question, unread):
    message = read(question)
    assert ([span.text for span in message.unread], brief(message)) == (unread, {"where Tromso", "interest museum"})


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "Kyoto festivals in May or October",
            ["where Kyoto", "interest festival", "dates 2027-05-01 2027-05-31", OCTOBER],
        ),
        ("never been to the Louvre. which museums in Paris?", ["where Paris", "interest museum"]),
        ("parks in Berlin, not the zoo", ["where Berlin", "interest park", "interest zoo unwanted"]),
        ("Was muss man in Prag gesehen haben?", ["where Prag", "interest attractions"]),
        ("where is Springfield 62701", ["new locate", "waypoint Springfield 62701"]),
        ("しどにーの水族館", ["where シドニー", "interest aquarium"]),
        (
            "Prague, three days, no more than 3 things a day",
            ["new trip", "where Prague", "length 3", "stop_count 3 at_most"],
        ),
        (
            "plan a long weekend in Istanbul, 16 to 19 October",
            ["new trip", "where Istanbul", "dates 2026-10-16 2026-10-19"],
        ),
        ("vienna aug 11-13 day by day", ["new trip", "where vienna", "dates 2026-08-11 2026-08-13"]),
        ("3 packed days in Tokyo", ["new trip", "where Tokyo", "length 3", "pace packed"]),
        (
            "been to Himeji Castle and Matsumoto Castle, show me other castles",
            ["where Japan", "interest castle", "omission Himeji Castle seen", "omission Matsumoto Castle seen"],
        ),
    ],
)
def test_code_settles_what_the_words_leave_open(read, brief, question, expected):
    assert brief(read(question)) == set(expected)


def test_the_direction_of_a_distance_is_no_doubt_worth_showing(read):
    assert read("How far is Osaka from Sapporo?").rivals == ()


@pytest.mark.parametrize(("question", "name"), [("松江の神社", "松江市"), ("上海の博物館", "上海")])
def test_in_japanese_a_city_of_japan_comes_before_a_namesake_abroad(read, question, name):
    assert read(question).edits[1].wish.place.name == name


def test_a_reading_that_differs_only_in_where_the_user_lives_is_no_rival(read):
    assert read("Wir sind in Porto, welche Brücken oder Aussichtspunkte lohnen sich?").rivals == ()
