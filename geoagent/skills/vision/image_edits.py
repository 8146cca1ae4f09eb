"""Skills that cut, mark and change an image with no model."""

from typing import Any

from geoagent.domain.boxes import WHOLE, Detection
from geoagent.domain.errors import SkillError
from geoagent.domain.maps import Map
from geoagent.skills.context import Context
from geoagent.skills.pictures import Picture
from geoagent.skills.vision.values import (
    MAX_MARKS,
    Objects,
    labels_for,
    objects_of,
    pixels_of,
    rectangle_of,
    shown,
    spots_of,
    unmarked,
)
from geoagent.text.messages import phrase


def open_image(ctx: Context, id: str = "", number: int = 1) -> Picture:
    """One of the user's images.

    Args:
        id: Which one.
        number: Or which of those that came with the question, from 1.
    """
    if not id and not 1 <= number <= len(ctx.inputs.images):
        raise SkillError(f"there is no image {number}; {len(ctx.inputs.images)} came with the question")
    picture = Picture(id=id or ctx.inputs.images[number - 1], text="")
    width, height = pixels_of(ctx, picture).size
    return Picture(id=picture.id, text=f"An image of {width} by {height} pixels", value=picture.id)


def crop_image(ctx: Context, image: Picture | Map, box: list[float]) -> Picture:
    """Cut out [left, top, right, bottom]. Every box and point is in shares of the image, from 0 to 1.

    Args:
        image: Any image, sketch or map.
        box: The part to keep.
    """
    pixels = pixels_of(ctx, unmarked(image))
    return shown(ctx, pixels.crop(rectangle_of(box).pixels(*pixels.size)), f"The part {box}")


def zoom_image(ctx: Context, image: Picture | Map, box: list[float] | int, margin: float = 0.05) -> Picture:
    """Enlarge a box, or a found object by its number, with some of its surroundings.

    Args:
        image: Any image, sketch or map.
        box: [left, top, right, bottom], or a number if `image` is the result of a search.
        margin: How much more to show on each side.
    """
    from geoagent.render.photos import enlarged

    if not 0 <= margin <= 1:
        raise SkillError("`margin` is a share of the image, from 0 to 1")
    if isinstance(box, int) and not isinstance(image, Objects):
        raise SkillError("a number needs an image with numbered objects; give [left, top, right, bottom]")
    part = image.numbered(box).box if isinstance(box, int) else rectangle_of(box)  # type: ignore[union-attr]
    pixels, part = pixels_of(ctx, unmarked(image)), part.grown(margin)
    text = f"The part {[round(side, 2) for side in part.sides]}, enlarged"
    return shown(ctx, enlarged(pixels.crop(part.pixels(*pixels.size))), text)


def overlay_images(
    ctx: Context, image: Picture | Map, top: Picture | Map, alpha: float = 0.5, box: list[float] | None = None
) -> Picture:
    """Lay one image over another, or over a box of it.

    Args:
        image: The lower one.
        top: The upper one, which is stretched to fit.
        alpha: From 0, invisible, to 1, opaque.
        box: Where. By default, over all of it.
    """
    from geoagent.render.photos import overlaid

    if not 0 <= alpha <= 1:
        raise SkillError("`alpha` runs from 0 to 1")
    where = WHOLE if box is None else rectangle_of(box)
    return shown(ctx, overlaid(pixels_of(ctx, image), pixels_of(ctx, top), alpha, where), "One image over the other")


def mark_points(
    ctx: Context, image: Picture | Map, points: list[list[float]], labels: list[str] | None = None
) -> Picture:
    """Ring points, each given as [x, y].

    Args:
        image: Any image, sketch or map.
        points: Where.
        labels: One for each. By default, numbers.
    """
    from geoagent.render.photos import with_points

    names = labels_for(len(spots := spots_of(points)), labels)
    return shown(ctx, with_points(pixels_of(ctx, image), spots, names), f"Marked: {', '.join(names)}"[:300])


def mark_boxes(
    ctx: Context, image: Picture | Map, boxes: list[list[float]], labels: list[str] | None = None
) -> Objects:
    """Draw numbered boxes, which other skills then take as objects.

    Args:
        image: Any image, sketch or map.
        boxes: Each as [left, top, right, bottom].
        labels: What is in each.
    """
    if not 0 < len(boxes) <= MAX_MARKS:
        raise SkillError(f"give 1 to {MAX_MARKS} boxes")
    names = labels_for(len(boxes), labels or ["box"] * len(boxes))
    found = [Detection(name, rectangle_of(box), 1.0) for name, box in zip(names, boxes, strict=True)]
    return boxed(ctx, image, found, f"Marked: {len(found)}.", sought=tuple(dict.fromkeys(names)))


def tag_objects(ctx: Context, objects: Objects, labels: list[str]) -> Objects:
    """Write a name on each object.

    Args:
        objects: Found or marked ones.
        labels: One for each, in the order of their numbers.
    """
    names = labels_for(len(objects.found), labels)
    found = [Detection(name, each.box, each.score) for name, each in zip(names, objects.found, strict=True)]
    more = {"sought": tuple(dict.fromkeys(names)), "outlines": objects.outlines}
    return boxed(ctx, objects.source, found, f"Tagged: {len(found)}.", **more)


def pop_colour(ctx: Context, objects: Objects, numbers: list[int] | None = None, language: str = "en") -> Picture:
    """Turn all but some objects grey: by their outlines if they are segmented, and else by their boxes.

    Args:
        objects: Found or marked ones.
        numbers: Those that keep their colour. By default, all.
        language: Of the answer.
    """
    from geoagent.render.photos import greyed_outside

    return shown(ctx, greyed_outside(*_foreground(ctx, objects, numbers)), phrase("colour_popped", language))


def blur_background(ctx: Context, objects: Objects, numbers: list[int] | None = None, language: str = "en") -> Picture:
    """Blur all but some objects, as `pop_colour` greys it.

    Args:
        objects: Found or marked ones.
        numbers: Those that stay sharp. By default, all.
        language: Of the answer.
    """
    from geoagent.render.photos import blurred_outside

    return shown(ctx, blurred_outside(*_foreground(ctx, objects, numbers)), phrase("background_blurred", language))


def boxed(ctx: Context, image: Picture | Map, found: list[Detection], text: str, **more: Any) -> Objects:
    from geoagent.render.photos import with_boxes

    is_plain = len({each.label for each in found}) == 1 and len(found) > 3
    labels = [str(number) if is_plain else f"{number} {each.label}" for number, each in enumerate(found, 1)]
    marked = with_boxes(pixels_of(ctx, image), [each.box for each in found], labels)
    return objects_of(ctx, marked, text, found, source=image, **more)


def _foreground(ctx: Context, objects: Objects, numbers: list[int] | None) -> tuple[Any, Any]:
    from geoagent.render.photos import fitted

    if not objects.found:
        raise SkillError(f"there is nothing to keep. {objects.text}")
    pixels = fitted(pixels_of(ctx, objects.source))
    return pixels, objects.mask(numbers, pixels.size)
