"""Anyone's list, by every way in."""

import io
from datetime import date
from typing import ClassVar

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from geoagent.domain.errors import FilesError, InputError
from geoagent.formats.pastes import Paste, in_one_line, only_hands_over, paste_in
from geoagent.geoparse.duplicates import merge_places
from geoagent.geoparse.entries import names_a_place, several_towns
from tests.answers import names, pins, saved
from tests.formats.reading import Read, zipped
from tests.geoparse.rows import placed

TOWNS = ["Lisbon", "Porto", "Naples", "Nice", "the blue door tearoom"]


def matched(answer):
    return [pin["matched"] for pin in pins(answer)]


def text_file(content, name="list.txt"):
    file = io.StringIO(content)
    file.name = name
    return file


def placed_from(gazetteer, content, name):
    return merge_places(placed(gazetteer, *Read(content, name).documents)).items


def test_a_paste_a_file_and_places_give_the_same_map(agent, tmp_path):
    lines = "\n".join(TOWNS)
    answers = [
        agent.ask(lines),
        agent.map(saved(tmp_path, "towns.txt", "".join(f"{n}. {town}\n" for n, town in enumerate(TOWNS, 1)))),
        agent.map(io.BytesIO(("name,visits\n" + "".join(f"{town},1\n" for town in TOWNS)).encode("utf-16"))),
        agent.map(places=[{"name": town} for town in TOWNS]),
    ]
    for answer in answers:
        assert [label.split(", ")[-1] for label in matched(answer)] == ["Portugal", "Portugal", "Italy", "France"]
        assert [row.name for row in answer.unplaced] == TOWNS[4:]


def test_a_paste_has_the_limit_of_a_file(agent):
    answer = agent.ask("name,lat,lon\n" + "".join(f"Shop number {n},51.{n:04},-0.1\n" for n in range(300)))
    assert (len(pins(answer)), answer.question, answer.files[0].rows) == (300, "pasted list", 300)


@pytest.mark.parametrize(
    ("message", "words", "content"),
    [
        (
            "Put my customers on a map:\nAnn\tLeeds\nBo\tYork\n\nthanks!",
            "Put my customers on a map",
            "Ann\tLeeds\nBo\tYork",
        ),
        ("Map these: Kyoto\nNara", "Map these", "Kyoto\nNara"),
        ("札幌\n函館\nこれを地図にして", "これを地図にして", "札幌\n函館"),
        ('add these\n```json\n[{"name": "A"}]\n```', "add these", '[{"name": "A"}]'),
        ("Map the places in this text: We drove to Évora.", "Map the places in this text", "We drove to Évora."),
        ("Portugal:\n- Lagos\n- Faro", "", "Portugal:\n- Lagos\n- Faro"),
        ("lisbon\nporto\nzzqx", "", "lisbon\nporto\nzzqx"),
    ],
)
def test_the_words_beside_a_list_are_the_question(gazetteer, message, words, content):
    paste = paste_in(message, lambda line: names_a_place(line, gazetteer))
    assert (paste.words, paste.content) == (words, content)


@pytest.mark.parametrize(
    "message",
    [
        "Plan a trip:\n- arrive 9am\n- hotel near station\n- no museums",
        "Day 1: Tokyo\nDay 2: Osaka",
        "Destination: Kyoto\nDates: 3-5 May\nBudget: low",
        "I want to go to Kyoto.\nWe like temples and food.\nMy mother can't walk far.",
        "Is this graph connected?\n[[0,1],\n[1,0]]",
        "Museums in Paris\nOpen on Monday\nFree entry",
        "Where is 35.6812, 139.7671",
    ],
)
def test_a_question_of_several_lines_is_no_list(gazetteer, message):
    assert paste_in(message, lambda line: names_a_place(line, gazetteer)) is None


LINES = [
    "Leeds",
    "- Mill (51.5012, -0.1234)",
    "1. Inn, 4 High St, Bath",
    "",
    "Add these:",
    "a\tb",
    "```",
    "[{",
    "# Trip",
]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=12), max_size=8).map("\n".join))
def test_splitting_a_message_invents_nothing(message):
    if paste := paste_in(message, lambda line: line == "Leeds"):
        assert all(
            word in message.replace("：", ":")
            for word in (paste.words + " " + paste.content).replace("：", ":").split()
        )


@given(
    st.lists(st.sampled_from(["Mill", "Old Mill - lunch", "[Inn](geo:1.5,2.5)", "Hut 47.4211, 10.9853"]), min_size=1)
)
def test_each_line_of_a_list_is_a_record_or_stays_in_its_text(lines):
    read = Read("\n".join(f"- {line}" for line in lines), "list.md")
    assert len(read.listings) + len([line for line in read.text.split("\n") if line]) == len(lines)


@pytest.mark.parametrize(
    ("line", "name", "place"),
    [
        ("Joe's Pizza - 7 Carmine St, New York", "Joe's Pizza", "New York"),
        ("Paris, Texas", "Paris, Texas", "Texas"),
        ("Cambridge (UK)", "Cambridge, UK", "England"),
        ("Bologna", "Bologna", "Bologna, Emilia"),
        ("Mum: Norwich", "Mum", "Norwich"),
        ("Kyoto (3 nights)", "Kyoto", "Kyoto"),
        ("Storgatan 1, 411 38 Göteborg", "Storgatan 1, 411 38 Göteborg", "Sweden"),
        ("麺屋（札幌市中央区）", "麺屋", "Sapporo"),
    ],
)
def test_a_line_is_taken_apart_into_its_name_and_its_whereabouts(gazetteer, line, name, place):
    (pin,) = placed_from(gazetteer, line, "list.txt")
    assert (pin.name, place in pin.location.label) == (name, True)


def test_every_line_is_accounted_for(agent):
    lines = "Our summer\n\nBath\nBath\nJam Fair - 19 July 2026 - Wells, Somerset\nZzqx\nStall - PR8G+R2 Nairobi\n"
    answer = agent.map(text_file(lines))
    assert [(pin["name"], pin["rows"], pin["start"]) for pin in pins(answer)] == [
        ("Jam Fair", 1, "2026-07-19"),
        ("Bath", 2, None),
        ("Stall", 1, None),
    ]
    assert pins(answer)[2]["precision"] == "exact"
    assert [row.name for row in (*answer.excluded, *answer.unplaced)] == ["Our summer", "Zzqx"]
    assert any("merged" in notice and "Bath" in notice for notice in answer.notices)


def test_a_name_with_its_link_or_its_address_below_it_is_one_entry(agent):
    shared = "Cafe\nhttps://maps.apple.com/?ll=48.2104,16.3655&q=Cafe\nPark\nhttps://waze.com/ul?ll=48.2167,16.3958"
    envelopes = "Jane Doe\n12 High Street\nBath BA1 5AQ\n\nBob Ray\n4 Elm St\nPortland, ME 04101"
    assert names(agent.ask(shared)) == ["Cafe", "Park"]
    assert [label.split(", ")[1] for label in matched(agent.ask(envelopes))] == ["England", "Maine"]


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("name,city,phone\nJ Smith,London,1\nJ Smith,London,2", 2),
        ("name,lat,lon\nTree,51.5,-0.1\nTree,51.50023,-0.1", 2),
        ("id,name,lat,lon\n1,Tree,51.5,-0.1\n2,Tree,51.5,-0.1", 2),
        ('name,address,note\nInn,"4 High St, Bath",old\nInn,"4 High St, Bath",good', 1),
    ],
)
def test_two_rows_are_two_pins_unless_they_are_the_same_thing(gazetteer, rows, count):
    assert len(placed_from(gazetteer, rows, "rows.csv")) == count


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ("name,city\nA,Perth\nB,Dundee\nC,Stirling", "Scotland"),
        ("Show,City,St\nFair,Springfield,MO", "Missouri"),
        ("city\nMérida\nCartagena\nZaragoza\nLeón", "Spain"),
        ("name,city,zip\nA,Portland,4101", "Maine"),
        ("name,town,postcode\nA,Richmond,DL10 4AB", "Yorkshire"),
        ('name,address\nA,"5 High St, Salem, IN 47167"', "Indiana"),
        ("Name,Ort\nA,Frankfurt (Oder)", "Brandenburg"),
        ("name,city,country\nA,Dublin 2,Ireland", "Dublin"),
        ("name,location\nA,Tuscany", "Italy"),
        ("Kunde;Sitz;Umsatz\nMeier;Köln;12", "Westphalia"),
        ("# 広島県の祭り\n備後まつりは2026年7月25日に府中市で開催されます。", "Hiroshima"),
    ],
)
def test_the_rest_of_a_list_chooses_among_namesakes(gazetteer, rows, place):
    assert place in placed_from(gazetteer, rows, "rows.md" if rows[0] == "#" else "rows.csv")[0].location.label


def test_good_coordinates_stay_and_a_time_is_that_of_the_town(agent):
    rows = (
        "name,city,country,lat,lon,start\nJetty,Neustadt,Germany,47.912,8.214,\nGig,Denver,USA,,,2026-08-16T02:00:00Z"
    )
    gig, jetty = agent.map(text_file(rows, "rows.csv")).places["features"]
    assert jetty["geometry"]["coordinates"] == [8.214, 47.912]
    assert [gig["properties"][key] for key in ("start", "start_time", "doubts")] == ["2026-08-15", "20:00", []]


def test_prose_gives_no_pins_for_people_or_ticket_desks(agent):
    story = "We flew into Lisbon on Friday and drove on to Seville, where Charlotte had turkey for dinner."
    notice = "Harbour Lantern Festival\n\nDate: 8 August 2026\nVenue: Castle Park, Bristol\n\nVolunteers\n"
    assert names(agent.map(text_file(story))) == ["Lisbon", "Seville"]
    assert names(agent.map(text_file(f"{notice}Date: 8 August 2026 15:00\nVenue: Hall, Bristol"))) == [
        "Harbour Lantern Festival"
    ]


def test_a_series_is_repeated_for_the_days_that_are_asked_about(agent):
    event = "SUMMARY:Market\nGEO:51.5;-0.1\nDTSTART;VALUE=DATE:20260103\nRRULE:FREQ=WEEKLY"
    calendar = text_file(f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR", "market.ics")
    program = 'f = read_files()\na = extract_places(f)\nb = filter_by_date(a, start="2045-06-01", end="2045-06-07")'
    assert pins(agent.run(f"{program}\nresult = geocode(b)", files=calendar))[0]["start"] == "2045-06-03"


def test_a_clients_ids_and_columns_come_back(agent):
    places = [
        {"id": 7, "name": "Mill", "lat": 51.5, "lon": -0.1, "stars": 4.5, "tags": ["old"], "seen": date(2026, 1, 2)},
        {"id": "b", "name": "Zzqx", "stars": float("nan")},
        {"id": 9, "stars": 1},
    ]
    answer = agent.ask(places=places)
    (pin,) = pins(answer)
    assert (pin["source_id"], pin["columns"]) == (7, {"stars": 4.5, "tags": ["old"], "seen": "2026-01-02"})
    assert {row.source_id: row.columns for row in answer.unplaced} == {"b": {"stars": None}, 9: {"stars": 1}}
    assert {column.header: column.field for column in answer.files[0].columns}["stars"] is None


def test_a_data_frame_and_a_geometry_are_places(agent):
    class Frame:
        columns: ClassVar = ["name", "lat", "lon"]

        def to_dicts(self):
            return [{"name": "Mill", "lat": 51.5, "lon": -0.1}]

    assert names(agent.map(Frame())) == ["Mill"]
    assert len(pins(agent.map(places=shapely.MultiPoint([(2.3, 48.8), (2.4, 48.9)])))) == 2
    assert len(pins(agent.map(places=[{"name": "Mill", "geometry": shapely.Point(2.3, 48.8)}]))) == 1


@pytest.mark.parametrize(
    ("places", "cause"), [([], "is empty"), ([{"name": "A"}, 5], "places.1"), ("Paris", "is a list")]
)
def test_wrong_places_are_explained(agent, places, cause):
    with pytest.raises(InputError, match=cause):
        agent.map(places=places)


def test_each_bad_file_has_its_message(agent):
    with pytest.raises(FilesError) as refused:
        agent.map([text_file('{"a": ', "a.json"), text_file("Leeds"), text_file("", "b.csv")])
    assert [str(error).split()[0] for error in refused.value.errors] == ["a.json", "b.csv"]


def test_towns_in_one_line_are_a_list_and_an_address_is_not(gazetteer):
    def towns(message):
        return (paste := in_one_line(message, lambda line: several_towns(line, gazetteer))) and paste.content.split()

    assert towns("Map these: Rome, Porto, Naples and Nice") == ["Rome", "Porto", "Naples", "Nice"]
    assert not any(map(towns, ["Shibuya, Tokyo, Japan", "Louvre, Paris, France", "Plan a trip: Rome, Pisa, Siena"]))


def test_words_that_only_hand_a_list_over_filter_nothing(agent):
    answer = agent.ask("Can you show these stores on a map?\nLeeds\nYork")
    assert (names(answer), answer.question) == (["Leeds", "York"], "Can you show these stores on a map?")
    more = ["show those near Leeds", "add these", "map the museums in this list", "plan a day with these", "fireworks?"]
    assert not any(only_hands_over(Paste(words, "Leeds")) for words in more)


@pytest.mark.parametrize(
    "message",
    [
        "Hi! We are off to the north in May, can you map these for me?"
        "\n\n• Leeds (2 nights)\n• York\n• Hull\n\nThanks a lot",
        "Notre balade, sur une carte :\nLeeds → York → Hull",
        "me haces un mapa?\n1) Leeds\n2) York\n3) Hull\ngracias!",
        "map our chat\n\n[01/02/2026, 19:02] Al: Leeds!!\n"
        "[01/02/2026, 19:03] Bo: York for the walls\n[01/02/2026, 19:04] Al: Hull",
    ],
)
def test_small_talk_around_a_list_changes_nothing(agent, message):
    answer = agent.ask(message)
    assert [(pin["name"].split()[0], pin["start"]) for pin in pins(answer)] == [
        ("Leeds", None),
        ("York", None),
        ("Hull", None),
    ]
    assert (answer.unplaced, answer.excluded) == ([], [])


def test_a_file_in_an_unknown_grid_is_a_question_back(agent):
    answer = agent.ask("name,x,y\nZzqx,530268,179640\nQxzz,325160,673490")
    assert (answer.status, "map grid" in answer.text) == ("needs_input", True)
    assert "EPSG:27700" in [each.value for each in answer.files[0].choices[0].values]


def test_a_map_that_lacks_an_unreadable_member_of_an_archive_is_partial(agent):
    answer = agent.map(io.BytesIO(zipped({"a.csv": "name,lat,lon\nMill,47.8,13.0", "b.json": '[{"name": '})))
    assert (names(answer), answer.status, "could not be read (1)" in answer.text) == (["Mill"], "partial", True)


def test_a_sight_that_is_shut_for_the_season_is_left_out(agent):
    rows = text_file("name,lat,lon,hours\nMill,47.8,13.0,Apr-Oct 10:00-17:00\nClock,47.9,13.1,10:00-17:00", "a.csv")
    program = 'f = read_files()\na = extract_places(f)\nb = filter_by_date(a, start="2027-01-16", end="2027-01-20")'
    assert names(agent.run(f"{program}\nresult = geocode(b)", files=rows)) == ["Clock"]
