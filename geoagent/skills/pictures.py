"""Results that can be looked at. Any of them is an image to the vision skills."""

from dataclasses import dataclass
from typing import Any

from geoagent.domain.maps import Map
from geoagent.formats.pictures import open_picture
from geoagent.skills.context import Services

SIDE_FOR_A_MODEL = 1600
_SMALL_ENOUGH_BYTES = 800_000


@dataclass(frozen=True, kw_only=True)
class Picture:
    id: str  # of the stored image
    text: str
    value: Any = None  # what an answer gives, if this is the program's result

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, kw_only=True)
class Verdict(Picture):
    """A computed value, with the sketch that shows why."""


def sketch_of(drawn: Map, services: Services) -> bytes:
    """A map as a model is shown it. The page has no tiles, whose providers allow no automated use."""
    gazetteer = services.geoparser.gazetteer
    if services.browser:
        from geoagent.render.page import to_html

        return services.browser.screenshot(to_html(drawn, gazetteer, streets=services.streets))
    from geoagent.render.picture import to_png

    return to_png(drawn, gazetteer, services.streets)


def for_a_model(data: bytes) -> bytes:
    """Upright, of a size and format that every server takes, and without the photo's position and other EXIF."""
    from geoagent.render.photos import fitted, jpeg_of, png_of

    pixels = fitted(open_picture(data), SIDE_FOR_A_MODEL)
    pixels.info.clear()
    return png if len(png := png_of(pixels)) <= _SMALL_ENOUGH_BYTES else jpeg_of(pixels, SIDE_FOR_A_MODEL)
