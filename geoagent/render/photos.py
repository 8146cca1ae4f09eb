"""Marks and effects on a photograph. Every function returns a new image."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

from geoagent.domain.boxes import Rectangle
from geoagent.render.fonts import in_one_font

LONGEST_SIDE = 2048
_LEGIBLE_SIDE = 768
_COLOURS = (
    "#e6194b",
    "#1f6fe5",
    "#1d9a4a",
    "#e07000",
    "#911eb4",
    "#00929e",
    "#d621b5",
    "#7a7a00",
    "#8b4a1a",
    "#3b3b98",
)
_LEAST_VISIBLE = 0.15
_TAG_SHIFTS = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0))

Spot = tuple[float, float]


def fitted(image: Image.Image, most: int = LONGEST_SIDE, least: int = 1) -> Image.Image:
    scale = min(most, max(least, *image.size)) / max(image.size)
    return image.resize(
        (max(1, round(image.width * scale)), max(1, round(image.height * scale))), Image.Resampling.LANCZOS
    )


def enlarged(image: Image.Image) -> Image.Image:
    return fitted(image, least=_LEGIBLE_SIDE)


def png_of(image: Image.Image) -> bytes:
    fitted(image).save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def jpeg_of(image: Image.Image, most: int) -> bytes:
    fitted(image, most).save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def with_boxes(image: Image.Image, boxes: Sequence[Rectangle], labels: Sequence[str]) -> Image.Image:
    image = enlarged(image)
    pen = _Pen(image)
    for index, box in enumerate(boxes):
        pen.draw.rectangle(box.pixels(*image.size), outline=_colour(index), width=pen.stroke)
    for index, (box, label) in enumerate(zip(boxes, labels, strict=True)):
        pen.tag(label, box.left * image.width, box.top * image.height - pen.tag_height, _colour(index))
    return image


def with_points(image: Image.Image, points: Sequence[Spot], labels: Sequence[str]) -> Image.Image:
    image = enlarged(image)
    pen = _Pen(image)
    for index, ((x, y), label) in enumerate(zip(points, labels, strict=True)):
        centre, radius = (x * image.width, y * image.height), 3 * pen.stroke
        pen.draw.circle(centre, radius + 1, outline="white", width=pen.stroke + 2)
        pen.draw.circle(centre, radius, outline=_colour(index), width=pen.stroke)
        pen.tag(label, centre[0] + radius, centre[1] - radius - pen.tag_height, _colour(index))
    return image


def with_masks(image: Image.Image, masks: Sequence[Any]) -> Image.Image:
    """Each is tinted, outlined and numbered where no smaller one covers it."""
    pixels, owner = np.asarray(image, dtype=np.float32), np.full(image.size[::-1], -1)
    for index in sorted(range(len(masks)), key=lambda index: -masks[index].sum()):
        owner[masks[index]] = index
    tints = np.array([ImageColor.getrgb(_colour(index)) for index in range(len(masks) + 1)])[owner]
    edges = (owner != np.roll(owner, 2, axis=0)) | (owner != np.roll(owner, 2, axis=1))
    strength = (np.where(edges, 0.95, 0.35) * (owner >= 0))[..., None]
    marked = enlarged(Image.fromarray((pixels * (1 - strength) + tints * strength).astype(np.uint8)))
    pen = _Pen(marked)
    for index, mask in enumerate(masks):
        x, y = _deepest(visible if (visible := owner == index).sum() > _LEAST_VISIBLE * mask.sum() else mask)
        pen.tag(
            str(index + 1),
            x * marked.width - pen.tag_height / 2,
            y * marked.height - pen.tag_height / 2,
            _colour(index),
        )
    return marked


def coloured_by_nearness(nearness: Any) -> Image.Image:
    from matplotlib import colormaps

    return Image.fromarray(colormaps["inferno"](nearness, bytes=True)[..., :3])


def overlaid(image: Image.Image, top: Image.Image, alpha: float, box: Rectangle) -> Image.Image:
    image = fitted(image)
    under = image.crop(corners := box.pixels(*image.size))
    image.paste(Image.blend(under, top.resize(under.size, Image.Resampling.LANCZOS), alpha), corners[:2])
    return image


def greyed_outside(image: Image.Image, mask: Any) -> Image.Image:
    return _kept_over(image, mask, image.convert("L").convert("RGB"))


def blurred_outside(image: Image.Image, mask: Any) -> Image.Image:
    return _kept_over(image, mask, image.filter(ImageFilter.GaussianBlur(max(image.size) / 80)))


def _kept_over(image: Image.Image, mask: Any, background: Image.Image) -> Image.Image:
    soft = Image.fromarray(mask).convert("L").resize(image.size).filter(ImageFilter.GaussianBlur(1))
    return Image.composite(image, background, soft)


def _deepest(mask: Any) -> Spot:
    """The centre of a ring or a crescent is not on it, so the mask is worn down to its thickest part."""
    core = np.asarray(fitted(Image.fromarray(mask).convert("L"), 128)) > 0
    while True:
        padded = np.pad(core, 1)
        worn = core & padded[2:, 1:-1] & padded[:-2, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]
        if not worn.any():
            break
        core = worn
    spots = np.argwhere(core)
    y, x = (spots[len(spots) // 2] + 0.5) / core.shape if len(spots) else (0.5, 0.5)
    return float(x), float(y)


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


class _Pen:
    def __init__(self, image: Image.Image) -> None:
        self.draw, self._size = ImageDraw.Draw(image), image.size
        self.stroke = max(2, max(image.size) // 300)
        self.tag_height = max(image.size) // 34
        self._taken: list[Rectangle] = []

    def tag(self, text: str, x: float, y: float, colour: str) -> None:
        """Inside the image, and moved aside from any tag that is there already."""
        text, file = in_one_font(" ".join(text.split())[:40])
        font, height = ImageFont.truetype(file, 0.72 * self.tag_height), self.tag_height
        width = font.getlength(text) + 0.45 * height
        x, y = max(0, min(x, self._size[0] - width)), max(0, min(y, self._size[1] - height))
        corners = ((x + across * width, y + down * height) for across, down in _TAG_SHIFTS)
        choices = [Rectangle(left, top, left + width, top + height) for left, top in corners]
        choices = [each for each in choices if each.right <= self._size[0] and each.bottom <= self._size[1]] or choices
        spot = next((each for each in choices if all(each.common(o).area < 1 for o in self._taken)), choices[0])
        self._taken.append(spot)
        self.draw.rounded_rectangle(spot.sides, 3, fill=colour, outline="white")
        self.draw.text((x + width / 2, spot.top + height / 2), text, "white", font, anchor="mm")
