"""Trips, their follow-ups, routes and recaps, asked in words."""

import io
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from geoagent.formats.photos import PhotoFacts, photo_facts
from tests.answers import TODAY, names, pins, saved

KYOTO = "2 days in Kyoto, temples, no museums, start 9am"
GION = (35.0037, 135.7785)
CAFES = """name,category,lat,lon,hours
On The Way,cafe,35.7135,139.8040,Mo-Su 08:00-18:00
Round The Block,cafe,35.7160,139.8060,Tu-Su 10:00-23:00
"""


def ask(agent, question, after=None, **options):
    return agent.ask(question, today=TODAY, thread=after and after.thread, **options)


def days(answer):
    return [[(names(answer)[s.number - 1], s.arrive, s.leave) for s in day.stops] for day in answer.itinerary.days]


def ids(answer):
    return [[stop.id for stop in day.stops] for day in answer.itinerary.days]


def test_kyoto_is_planned_from_the_guide_and_its_program_gives_the_same_map(agent):
    answer = ask(agent, KYOTO)
    assert (answer.status, answer.reading.kind, answer.reading.topic) == ("complete", "trip", "temple")
    assert [day[0][1] for day in days(answer)] == ["09:00", "09:00"]
    assert all(len(day) >= 4 for day in days(answer))
    assert not any("Museum" in name for name in names(answer))
    assert answer.attempts[0].findings == []
    assert any("no timetables" in notice for notice in answer.notices)
    assert agent.run(answer.program).places == answer.places


def test_follow_ups_change_one_day_and_leave_the_other_alone(agent):
    first = ask(agent, KYOTO)
    second = ask(agent, "drop 3 and start an hour later", first)
    assert names(second) == [name for name in names(first) if name != names(first)[2]]
    assert [day[0][1] for day in days(second)] == ["10:00", "10:00"]
    third = ask(agent, "2日目に庭園を追加", second)
    assert (ids(third)[0], len(set(ids(third)[1]) - set(ids(second)[1]))) == (ids(second)[0], 1)
    moved = ask(agent, "move 1 to day 2", third)
    assert ids(third)[0][0] in ids(moved)[1]
    assert names(first)[2] not in names(moved)
    assert ask(agent, "drop 44", moved).status == "needs_input"


def test_a_garden_added_on_the_osaka_day_is_in_osaka(agent):
    first = ask(agent, "Day 1 Tokyo, day 2 Osaka")
    second = ask(agent, "add a garden on day 2", first)
    (garden,) = (each for each in second.places["features"] if each["properties"]["name"] not in names(first))
    assert garden["geometry"]["coordinates"] == pytest.approx([135.5, 34.67], abs=0.1)
    assert days(second)[0] == days(first)[0]


def test_a_new_position_replans_the_rest_of_that_day(agent):
    first = ask(agent, "Kyoto June 13-14 itinerary")
    second = agent.ask("I'm here now, it's 2pm", today="2026-06-14", thread=first.thread, here=GION)
    assert days(second)[0] == days(first)[0]
    assert second.itinerary.days[1].start.time >= "14:00"
    assert days(first)[1][0][0] not in names(second)


@pytest.mark.parametrize(
    ("question", "status", "words"),
    [
        ("0 days in Kyoto", "needs_input", "0 days"),
        ("40 days in Kyoto", "needs_input", "from 1 to 21 days"),
        ("a day in Kyoto, start at 5pm, end at 9am", "needs_input", "not after its start"),
        ("plan 2 days", "needs_input", "Where is the trip?"),
        ("2 days in Norilsk", "empty", "No source has sights in Norilsk"),
        ("recap my trip", "needs_input", "GPX"),
    ],
)
def test_bad_wishes_get_a_clear_answer_and_no_stops(agent, question, status, words):
    answer = ask(agent, question)
    assert (answer.status, pins(answer)) == (status, [])
    assert words in answer.text


def test_a_wish_that_gives_way_makes_the_answer_partial(agent):
    answer = ask(agent, "plan Monday in Paris, the Orsay Museum is a must, Louvre at 10am")
    assert (answer.status, answer.itinerary.gave_way) == ("partial", ["Orsay Museum"])
    assert "Closed on Mon 15 Jun 2026" in answer.text
    assert ("Louvre Museum", "10:00") in [stop[:2] for stop in days(answer)[0]]


def test_around_me_follows_the_threads_interests_and_a_new_position(agent):
    first = ask(agent, "what's around me? it's 10am", ask(agent, "shrines in Kyoto"), here=GION)
    assert names(first)[0] == "Yasaka Shrine"
    assert "Open now, until" in first.text
    second = ask(agent, "and now?", first, here=(35.0155, 135.675))
    assert "Tenryu-ji" in names(second)
    assert not set(names(first)) & set(names(second))


def test_coffee_on_the_way_is_the_least_detour(agent, tmp_path):
    question = "walk from Senso-ji to Tokyo Skytree, coffee on the way"
    answer = ask(agent, question, files=[saved(tmp_path, "cafes.csv", CAFES)])
    assert names(answer) == ["Senso-ji", "On The Way", "Tokyo Skytree", "Round The Block"]
    assert "Round The Block (pin 4, a detour of" in answer.text
    assert "estimated" in answer.text


def test_opening_hours_filter_a_search(agent, tmp_path):
    files = [saved(tmp_path, "cafes.csv", CAFES)]
    assert names(ask(agent, "cafes in Tokyo open on Mondays", files=files)) == ["On The Way"]
    assert names(ask(agent, "cafes in Tokyo open at 9pm", files=files)) == ["Round The Block"]


def test_a_route_invents_no_timetable_and_no_road_over_the_sea(agent):
    assert "travelmode=transit" in ask(agent, "how do i get from kyoto station to kinkakuji").text
    assert "easy walk" in ask(agent, "can i walk from shibuya to harajuku").text
    assert "over the sea" in ask(agent, "drive from London to New York").text


def track(*visits):
    """A fix a minute: at each (lat, lon, minutes) in turn, with ten minutes on the way between."""
    spots = []
    for lat, lon, minutes in visits:
        if spots:
            last_lat, last_lon = spots[-1]
            spots += [
                (last_lat + (lat - last_lat) * n / 10, last_lon + (lon - last_lon) * n / 10) for n in range(1, 10)
            ]
        spots += [(lat + 0.0001 * (n % 3), lon) for n in range(minutes + 1)]
    start = datetime(2026, 4, 3, 0, 0, tzinfo=UTC)
    fixes = (
        f'<trkpt lat="{lat}" lon="{lon}"><time>{(start + timedelta(minutes=n)).isoformat()}</time></trkpt>'
        for n, (lat, lon) in enumerate(spots)
    )
    return f'<gpx version="1.1"><trk><trkseg>{"".join(fixes)}</trkseg></trk></gpx>'


def photo(taken=None, lat=None, lon=None):
    exif, file = Image.Exif(), io.BytesIO()
    if taken:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken
    if lat:
        sides = {GPS.GPSLatitudeRef: "NS"[lat < 0], GPS.GPSLongitudeRef: "EW"[lon < 0]}
        exif.get_ifd(IFD.GPSInfo).update(
            {GPS.GPSLatitude: (abs(lat), 0, 0), GPS.GPSLongitude: (abs(lon), 0, 0)} | sides
        )
    Image.new("RGB", (8, 8)).save(file, "JPEG", exif=exif)
    return file.getvalue()


def test_a_photo_gives_its_position_and_time():
    facts = photo_facts(photo("2026:04:03 12:30:00", -33.5, -70.25))
    assert (facts.point.lat, facts.point.lon, facts.taken) == (-33.5, -70.25, datetime(2026, 4, 3, 12, 30))
    assert photo_facts(photo()) == photo_facts(b"no picture") == PhotoFacts()


def test_a_recap_names_the_stops_of_a_track_and_of_photos(agent, tmp_path):
    gpx = saved(tmp_path, "day.gpx", track((34.9949, 135.7850, 45), (35.0100, 135.7500, 3), (34.9500, 135.7000, 20)))
    photos = {"gold.jpg": photo("2026:04:03 15:00:00", 35.0394, 135.7292), "stage.jpg": photo("2026:04:03 09:20:00")}
    for name, data in {**photos, "bare.jpg": photo()}.items():
        (tmp_path / name).write_bytes(data)
    answer = ask(agent, "recap my trip", files=[gpx], images=sorted(tmp_path.glob("*.jpg")))
    (day,) = days(answer)
    assert (day[0], day[2]) == (("Kiyomizu-dera", "09:00", "09:45"), ("Kinkaku-ji", "15:00", "15:00"))
    assert day[1][0].startswith("Near ")
    assert "stage.jpg" in " ".join(answer.itinerary.days[0].stops[0].reasons)
    assert [each.name for each in answer.unplaced] == ["bare.jpg"]
    elsewhere = {"kind": "position", "lat": 35, "lon": 135.7}
    moved = {"kind": "relocation", "pin": {"id": answer.places["features"][0]["id"]}, "to": elsewhere}
    assert "was not applied" in agent.ask(edits=[{"op": "add", "wish": moved}], thread=answer.thread).text
    fewer = ask(agent, "remove 2", answer)
    assert days(fewer) == [[day[0], day[2]]]
    assert fewer.text.startswith(f"Removed {day[1][0]}")
    assert days(ask(agent, "undo", fewer)) == [day]


def test_a_name_made_of_two_kinds_is_that_place_and_an_edit_says_what_changed(agent):
    first = ask(agent, "a day in London, Tower Bridge at 4pm")
    assert ("Tower Bridge", "16:00") in [stop[:2] for stop in days(first)[0]]
    assert ask(agent, "drop Tower Bridge", first).text.startswith("Removed Tower Bridge from day 1.")


def test_a_stated_radius_bounds_the_trip_and_a_follow_up_changes_it(agent):
    wide = agent.ask("a day in Kyoto within 12 km, temples")
    close = agent.ask("within 3 km", thread=wide.thread)
    assert (wide.reading.radius_km, close.reading.radius_km) == (12, 3)
    assert close.places["features"] and close.places != wide.places


def test_a_later_town_is_not_taken_for_a_ward_of_the_town_before(agent):
    answer = ask(agent, "1 day in Tokyo and 1 day in Kanazawa")
    assert "Kenroku" in answer.text


def test_the_title_follows_the_days_and_the_towns(agent):
    longer = ask(agent, "add a day", ask(agent, "a day in Nara"))
    assert b"<title>2 days in Nara</title>" in agent.export(longer, "map.html")


def test_no_walk_is_timed_to_an_island_in_a_lagoon(agent):
    answer = ask(agent, "walk from Rialto Bridge to Murano")
    assert "needs a ferry" in answer.text
    assert "on foot" not in answer.text


def test_no_way_is_timed_across_a_town_to_a_place_that_only_stands_at_its_middle(agent):
    assert "too rough to time the way" in ask(agent, "walk from CN Tower to Toronto Islands").text
