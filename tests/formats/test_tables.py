import datetime as dt
import io

import openpyxl
import pytest

from geoagent.domain.errors import InputError, TooLargeError
from geoagent.domain.geodesy import Point, distance_km
from geoagent.text.dates import read_when
from geoagent.text.messages import say
from tests.formats.reading import Read

PINS = [("Café Ö", 48.8566, 2.3522), ("Liberty", 40.6892, -74.0445)]
PLAIN = "name,lat,lon\nCafé Ö,48.8566,2.3522\nLiberty,40.6892,-74.0445\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ";").replace(".", ","),
        "sep=|\n" + PLAIN.replace(",", "|"),
        "My places,,\nExported 2026-01-01,,\n,,\n" + PLAIN + ",,\n",
        PLAIN + "name,lat,lon\n",
        PLAIN.replace("name,lat,lon", "name,position,\n,latitude,longitude"),
        "```csv\n" + PLAIN + "```\n",
        PLAIN.replace("-74.0445", "(74.0445)"),
        PLAIN.replace("-74.0445", "−７４.０４４５"),
        PLAIN.replace("name,lat,lon", "Название,Широта,Долгота"),
        PLAIN.replace("name,lat,lon", "Shop Name,Latitude (WGS84),gps_lng"),
        PLAIN.replace("name,lat,lon", "enw,lledred,hydred"),
        PLAIN.replace("name,lat,lon\n", ""),
        'name,coordinates\nCafé Ö,"48.8566, 2.3522"\nLiberty,"40.6892,-74.0445"\n',
        "name;GPS\nCafé Ö;48,8566 2,3522\nLiberty;74°2′40.2″W 40°41′21.1″N\n",
        "WKT,name\nPOINT (2.3522 48.8566),Café Ö\nPOINT Z (-74.0445 40.6892 3),Liberty\n",
    ],
)
def test_a_table_gives_the_same_pins_however_it_was_saved(text):
    assert Read(text).pins == PINS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((encoding, ["隅田川", "Café"]) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ("cp932", ["東京タワー", "髙島屋の前"]),
        ("euc_jp", ["隅田川の花火大会", "江戸川区の公園"]),
        ("cp1252", ["Joe’s Café", "Müller – Straße"]),
        ("cp1252", ["Málaga", "A Coruña"]),
        ("cp1251", ["Красная площадь", "Большой театр"]),
        ("cp949", ["경복궁 서울특별시 종로구", "해운대 해수욕장"]),
        ("gb18030", ["北京故宫博物院", "上海东方明珠广播电视塔"]),
        ("big5", ["國立故宮博物院", "台北市立動物園"]),
    ],
)
def test_the_encoding_is_found(encoding, names):
    assert Read("\n".join(["name,lat,lon", *(f"{name},1,2" for name in names)]).encode(encoding)).names == names


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Łódź Piotrkowska"), ("mac_roman", "Café Müller")])
def test_rival_encodings_are_offered_as_a_choice(encoding, name):
    content = f"name,lat,lon\n{name},1,2\n".encode(encoding)
    (choice,) = Read(content).documents[0].choices
    assert (choice.option, name in dict(choice.values)[encoding]) == ("encoding", True)
    assert "several encodings" in Read(content).notices
    assert not Read(content, encoding=encoding).documents[0].choices


def test_an_encoding_can_be_named_and_a_wrong_name_is_explained():
    assert Read("name\nİzmir Şile".encode("cp1254"), encoding="cp1254").names == ["İzmir Şile"]
    with pytest.raises(InputError, match="not an encoding"):
        Read(PLAIN, encoding="zip")


def test_a_table_is_known_by_its_content_under_another_name():
    assert Read(PLAIN.replace(",", "\t"), "export.txt").pins == PINS
    assert Read(PLAIN.partition("\n")[2], "notes.txt").pins == PINS
    assert not Read("Kyoto, then Nara\nOsaka, by train\n", "notes.txt").listings


def test_the_notice_says_how_the_columns_were_read():
    assert (
        "name=施設名, address=所在地, lat=緯度, lon=経度" in Read("施設名,所在地,緯度,経度\n湯,八丈町,33,139").notices
    )


def test_a_chosen_column_overrules_the_header_and_an_unknown_one_lists_the_real_ones():
    text = "name,shop,a,b\nMs Ito,Bakery,35,139\n"
    assert Read(text, columns=(("name", "Shop"), ("lat", "3"), ("lon", "b"))).pins == [("Bakery", 35, 139)]
    with pytest.raises(InputError, match="name, shop, a, b"):
        Read(text, columns=(("name", "store"),))
    with pytest.raises(InputError, match="No column can fill"):
        Read(text, columns=(("colour", "shop"),))


def test_an_unknown_column_before_the_town_is_the_name_and_one_after_it_is_not():
    assert Read("Rank,Museum,City\n1,Louvre,Paris\n").only.name == "Louvre"
    assert Read("City,Motto\nParis,Tossed but not sunk\n").only.name == "Paris"


def test_a_list_of_bare_names_keeps_its_first_line():
    assert Read("Kyoto\nNara\nOsaka\n").names == ["Kyoto", "Nara", "Osaka"]


def test_a_municipal_event_row_is_joined_into_one_address_and_one_time():
    event = Read(
        "NO,名称,名称(カナ),状態,開始日,終了日,開始時刻,終了時刻,場所名称,住所都道府県,住所市区町村,住所町名,住所丁目以下,連絡先名称\n"
        "1,朝市,アサイチ,中止,2026/8/1,2026/8/1,9:00,12:00,中央公園,埼玉県,戸田市,上戸田,1-18,観光課\n"
    ).only
    assert (event.name, event.venue, event.address) == ("朝市", "中央公園", "埼玉県戸田市上戸田1-18")
    assert event.when == "2026-08-01T09:00/2026-08-01T12:00\n中止"


def test_times_without_a_date_are_opening_hours():
    bath = Read("名称,利用可能曜日,開始時間,終了時間,定休日\n湯,火水木,9:00,21:00,月曜日\n").only
    assert (bath.when, bath.hours) == ("", "火水木 09:00-21:00; 定休日: 月曜日")


def test_a_bare_word_in_a_rain_column_is_not_a_cancellation():
    assert read_when(Read("名称,開催日,雨天時\n花火,2026-08-01,中止\n").only.when).status == "confirmed"


@pytest.mark.parametrize("written", ["2026/2/1", "20260201", "46054", "01.02.2026", "1-Feb-26", "2026-02-01 00:00:00"])
def test_machine_dates_become_iso(written):
    assert Read(f"name,date\nFair,{written}\n").only.when == "2026-02-01"


def test_an_ambiguous_date_is_left_unknown_until_an_option_or_another_row_settles_it():
    text = "name,date\nFair,01/02/2024\n"
    assert Read(text).only.when == ""
    assert "row 2: 01/02/2024" in Read(text).notices
    assert "the day or the month" in Read(text).notices
    assert Read(text, date_order="mdy").only.when == "2024-01-02"
    assert Read(text + "Race,25/02/2024\n").listings[0].when == "2024-02-01"


@pytest.mark.parametrize("position", ["36.4,243.1", "139.7,35.6", "about 35,139", "35.6,"])
def test_an_impossible_position_keeps_the_row_without_a_point(position):
    row = Read(f"name,lat,lon\nWell,{position}\n").only
    assert row.point is None
    assert [doubt.code for doubt in row.doubts] == ["row_position_impossible"]


@pytest.mark.parametrize("other", ["Gate,35.7,139.8", "Gate,139.8,35.7"])
def test_a_swap_that_other_rows_show_is_mended_with_a_notice(other):
    read = Read(f"name,lat,lon\nTower,139.7,35.6\n{other}\n")
    assert read.pins == [("Tower", 35.6, 139.7), ("Gate", 35.7, 139.8)]
    assert "swapped" in read.notices


def test_every_row_is_a_listing_or_is_set_aside_with_a_reason():
    read = Read("name,lat,lon,note\nGate,35,139,\n,,,stray\nA, B,35,139,x\nTotal,70,278,\n,1.5,2.5,\n")
    assert read.names == ["Gate", "1.50000, 2.50000"]
    assert [row.reason.code for row in read.unreadable] == ["row_without_place", "row_too_long", "row_of_totals"]
    assert all(say(row.reason, "ja") for row in read.unreadable)


def test_an_unclosed_quotation_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 3"):
        Read('name,note\nA,fine\nB,"open\nC,lost\n')


def test_a_dropped_pin_is_a_position_and_other_map_links_are_hints():
    pin, view, feature = Read(
        "Title,URL\n"
        'Pin,"https://www.google.com/maps/search/35.5,139.5"\n'
        'View,"https://www.google.com/maps/place/View/@35.6,139.6,17z"\n'
        "Feature,https://www.google.com/maps/place/Feature/data=!4m2!3m1!1s0x89c25a0000000001:0x1\n"
    ).listings
    assert (pin.point, view.point, view.hint) == (Point(lat=35.5, lon=139.5), None, Point(lat=35.6, lon=139.6))
    assert distance_km(feature.hint, Point(lat=40.71, lon=-74.0)) < 10  # S2 cell 89c25 is lower Manhattan


def test_a_script_is_never_a_link():
    assert Read("name,url\nA,javascript:alert(1)\n").only.url == ""


def test_a_long_table_comes_in_documents_of_a_thousand():
    read = Read("name,lat,lon\n" + "".join(f"P{number},1,2\n" for number in range(2500)))
    assert [len(document.listings) for document in read.documents] == [1000, 1000, 500]
    assert read.listings[-1].locator == "row 2501"


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_gives_every_sheet_of_places_and_names_the_rest():
    book = workbook(
        About=[["Made by the tourist office"]],
        West=[["name", "lat", "lon"], PINS[0]],
        East=[["title", "y", "x"], PINS[1]],
    )
    assert Read(book, "book.bin").pins == PINS
    assert "not read: About" in Read(book).notices
    assert Read(book, sheet="east").pins == PINS[1:]
    with pytest.raises(InputError, match="About, West, East"):
        Read(book, sheet="North")


@pytest.mark.parametrize("margin", [0, 2])
def test_a_workbooks_dates_and_merged_cells_are_read(margin):
    rows = [["name", "city", "date", "start time"], ["Fair", "Nara", dt.date(2026, 8, 1), dt.time(19)], ["Race"]]
    rows = [[]] * margin + [[None] * margin + row for row in rows]
    area = {"start_row": 2 + margin, "end_row": 3 + margin, "start_column": 2 + margin, "end_column": 2 + margin}
    fair, race = Read(workbook(lambda book: book["S"].merge_cells(**area), S=rows)).listings
    assert (fair.when, race.address, race.locator) == ("2026-08-01T19:00", "Nara", f"row {3 + margin}")


def test_a_stray_far_cell_is_refused_before_the_grid_is_loaded():
    with pytest.raises(TooLargeError, match="as CSV"):
        Read(workbook(lambda book: book["S"].cell(1_000_000, 16_000, "x"), S=[["name"], ["A"]]))


def test_a_row_is_read_the_same_among_plain_rows_and_beside_one_that_needs_care():
    rows = ["id,name,category,notes,url,address,lat,lon,50%"]
    rows += [f"{n},Mill {n},park; zoo,{'x' * 500},www.example.org,Quay {n},60.{n},24.9,%s" for n in range(1, 4)]
    rows += ["7,Cafe\u0301  Nord,,,,,60.5,24.9,", "8,Barn,,,,Quay 9,,,"]
    plain = Read("\n".join(rows)).listings
    assert (plain[3].name, len(plain)) == ("Café Nord", 5)
    for odd in ("9,Swapped,park; zoo,x,x,x,124.9,60.1,x", "9,n/a,,,,Quay 1,60.1,24.9,", "Total,,,,,,3,4,"):
        assert Read("\n".join([*rows, odd])).listings[:5] == plain
