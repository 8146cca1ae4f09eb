import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

from geoagent.domain.geodesy import Box, Point
from geoagent.domain.locations import Area
from geoagent.domain.maps import Line, Map, Mark, Ring
from geoagent.domain.places import Places
from geoagent.render import fonts, photos
from geoagent.render.diagrams.networks import Panel, network_png
from geoagent.render.picture import letters, to_png
from geoagent.render.picture.canvas import Canvas
from geoagent.render.style import COLOURS
from tests import specimens

MAP_WIDTH = 1100


def share_of(colour, png):
    pixels = np.asarray(Image.open(io.BytesIO(png)))[:, :MAP_WIDTH]
    return (pixels == ImageColor.getrgb(COLOURS[colour])).all(axis=2).mean()


@pytest.fixture
def written(monkeypatch):
    """Each text that pictures write, as (text, canvas, left, right, y, size)."""
    texts, write = [], Canvas.text

    def record(canvas, x, y, text, size, *arguments, align="left", **options):
        width = write(canvas, x, y, text, size, *arguments, align=align, **options)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        texts.append((text, canvas, left, left + width, y, size))
        return width

    monkeypatch.setattr(Canvas, "text", record)
    return texts


CROWDS = {"crowd": specimens.scattered(40, radius_km=3), "many": specimens.scattered(300)}


@pytest.mark.parametrize("map", (specimens.MAPS | CROWDS).values(), ids=specimens.MAPS | CROWDS)
def test_no_text_overlaps_another_or_leaves_the_picture(map, gazetteer, written):
    assert Image.open(io.BytesIO(to_png(map, gazetteer))).size == (1600, 1000)
    written = [entry for entry in written if entry[0]]
    assert all(left >= 0 and right <= canvas.width for _, canvas, left, right, _, _ in written)
    for (text, canvas, left, right, y, size), (other, its_canvas, start, end, its_y, its_size) in combinations(
        written, 2
    ):
        apart = canvas is not its_canvas or right <= start or end <= left or abs(y - its_y) >= (size + its_size) / 2
        assert apart, (text, other)


def test_it_shows_the_bay_the_area_the_scale_the_dates_and_the_credits(gazetteer, written):
    png = to_png(specimens.FIREWORKS, gazetteer)
    assert 0.04 < share_of("sea", png) < 0.2 < share_of("land", png)
    everything = " | ".join(text for text, *_ in written)
    for expected in ("within 50 km of Tokyo", "20 km", "Sat 1 Aug 2026", "cancelled", "Chiba", "Specimen data"):
        assert expected in everything
    assert "model-written" in everything


def test_pins_on_one_spot_each_get_a_number_on_the_map(gazetteer, written):
    to_png(Map(places=Places(tuple(specimens.place(f"Show {letter}", 35.7, 139.8) for letter in "ABCDEFG"))), gazetteer)
    assert sorted(text for text, canvas, *_ in written if text.isdigit() and canvas.width == 880) == list("1234567")


def test_a_crowd_beside_an_outlier_is_numbered_in_a_close_up(gazetteer, written):
    pins = (*specimens.scattered(15, radius_km=2).places.items, specimens.place("Far", 36.4, 140.5))
    to_png(Map(places=Places(pins)), gazetteer)
    assert {text for text, canvas, *_ in written if text.isdigit() and canvas.width < 400} == set(
        map(str, range(1, 16))
    )


def test_a_sketch_shows_its_view_rings_marks_lines_and_rivals(gazetteer, written):
    centre = specimens.FUCHU_TOKYO.point
    sketch = replace(
        specimens.TWO_FUCHU,
        rings=(Ring(centre=centre, radius_km=100),),
        marks=(Mark(point=Point(lat=36.2, lon=138.0), label="the mark"),),
        lines=(Line(points=(centre, Point(lat=36.5, lon=137.0)), kind="bearing", label="290°"),),
        show_rivals=True,
    )
    png = to_png(sketch, gazetteer)
    assert {"100 km", "the mark", "290°", "1a Fuchū, Hiroshima, Japan"} <= {text for text, *_ in written}
    assert share_of("mark", png) > 0
    to_png(replace(sketch, view=Box(south=35.6, west=139.4, north=35.7, east=139.55)), gazetteer)
    assert "Out of view: 1" in {text for text, *_ in written}


def test_hostile_names_are_written_letter_for_letter(gazetteer, written):
    to_png(specimens.HOSTILE, gazetteer)
    assert set(specimens.HOSTILE_NAMES) <= {text for text, *_ in written}
    assert letters.width("$x^2$", 1) == pytest.approx(sum(letters.width(letter, 1) for letter in "$x^2$"))


@pytest.fixture
def bare_machine(monkeypatch):
    monkeypatch.setattr(fonts, "system_fonts", tuple)
    fonts.font_with.cache_clear()
    yield
    fonts.font_with.cache_clear()


def test_japanese_is_drawn_without_any_font_of_the_machine(bare_machine):
    outlines = {letters.outline(letter).vertices.tobytes() for letter in "隅田川花火大会□"}
    assert len(outlines) == 8


def test_a_name_that_no_font_has_is_drawn_in_other_letters(bare_machine, gazetteer, written):
    names = [("วัดโพธิ์", "Wat Pho"), ("경복궁",), ("东方明珠",), ("Café วัด อรุณ 2",)]
    sketch = specimens.scattered(len(names))
    pins = (
        replace(pin, listing=replace(pin.listing, name=name, other_names=tuple(others)))
        for pin, (name, *others) in zip(sketch.places.items, names, strict=True)
    )
    to_png(replace(sketch, places=replace(sketch.places, items=tuple(pins))), gazetteer)
    texts = {text for text, *_ in written}
    assert {"Wat Pho", "Gyeongbokgung", "東方明珠", "Café … 2"} <= texts
    assert any("respelt" in text for text in texts)


@pytest.mark.parametrize(
    ("name", "respelt"), [("경복궁", "Gyeongbokgung"), ("东方明珠", "東方明珠"), ("Café วัด", "Café …")]
)
def test_photos_and_diagrams_respell_it_likewise(bare_machine, name, respelt):
    def drawn(label):
        photo = photos.with_points(Image.new("RGB", (768, 200)), [(0.1, 0.5)], [label])
        panel = Panel(positions={label: (0, 0), "B": (1, 1)}, edges={(label, "B"): label}, directed=False)
        return photo.tobytes(), network_png(label, [panel])

    assert drawn(name) == drawn(respelt)


def test_the_caption_names_every_area(gazetteer, written):
    kyoto, nara, kobe, uji = (gazetteer.lookup(name)[0] for name in ("Kyoto", "Nara", "Kobe", "Uji"))
    others = (Area(anchor=nara, radius_km=5), Area(anchor=kobe, members=(kobe, uji)))
    to_png(Map(places=Places(area=Area(anchor=kyoto, radius_km=5, others=others))), gazetteer)
    assert "No places · within 5 km of Kyoto, Nara; in Kobe, Uji" in {text for text, *_ in written}


@given(st.text(max_size=60))
def test_any_text_is_cut_to_its_room(text):
    assert letters.width(letters.shortened(text, 12, 100), 12) <= 100


def test_threads_draw_the_same_pictures_as_one_after_another(gazetteer):
    maps = [specimens.FIREWORKS, specimens.TRIP]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda map: to_png(map, gazetteer), maps))
    assert together == [to_png(map, gazetteer) for map in maps]


anywhere = st.tuples(st.floats(-90, 90), st.floats(-180, 180))


@settings(max_examples=4)
@given(st.lists(anywhere, min_size=1, max_size=3), st.sampled_from([None, 0.01, 300, 15_000]))
def test_pins_and_areas_anywhere_on_earth_are_drawn(gazetteer, spots, radius_km):
    pins = tuple(specimens.place("Spot", *spot) for spot in spots)
    png = to_png(Map(places=Places(pins, area=Area(anchor=pins[0].location, radius_km=radius_km))), gazetteer)
    assert share_of("pin", png) > 0
