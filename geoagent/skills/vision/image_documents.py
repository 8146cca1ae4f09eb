"""Skills that turn images into documents, which the maps kit then reads like any other."""

from geoagent.domain.documents import Document, Documents, Listing, Origin, SetAside
from geoagent.domain.errors import SkillError
from geoagent.domain.remarks import remark
from geoagent.ports.chat import Message
from geoagent.ports.storage import Blob
from geoagent.skills.context import Context
from geoagent.skills.maps.reading_by_model import places_read_from
from geoagent.skills.pictures import for_a_model
from geoagent.skills.vision.image_questions import chat_model
from geoagent.text.templates import prompt


def read_photos(ctx: Context, ids: list[str] | None = None) -> Documents:
    """Where and when the user's photos were taken, from their EXIF data.

    Args:
        ids: Which images. By default, all that came with the question.
    """
    return Documents(tuple(map(_photo, _images(ctx, ids))))


def read_posters(ctx: Context, ids: list[str] | None = None) -> Documents:
    """The places and events on the user's posters, flyers or screenshots, as the chat model reads them.

    Args:
        ids: Which images. By default, all that came with the question.
    """
    return Documents(tuple(_poster(ctx, image) for image in _images(ctx, ids)))


def _images(ctx: Context, ids: list[str] | None) -> list[Blob]:
    if not (image_ids := ids or ctx.inputs.images):
        raise SkillError("there are no images to read; hand some over (option `images`)")
    return [ctx.services.artifacts.blob(each, "image") for each in dict.fromkeys(image_ids)]


def _photo(image: Blob) -> Document:
    from geoagent.formats.photos import photo_facts

    name, facts = image.name or "photo", photo_facts(image.data)
    origin = Origin(title=name)
    if facts.point is None:
        return Document(
            origin=origin, unreadable=(SetAside(name=name, reason=remark("no_exif_position"), source=name),)
        )
    taken = f"{facts.taken:%Y-%m-%dT%H:%M}" if facts.taken else ""
    text = f"EXIF: {facts.point.lat:.6f}, {facts.point.lon:.6f} {taken}".strip()
    return Document(origin=origin, listings=(Listing(name=name, point=facts.point, description=text, text=text),))


def _poster(ctx: Context, image: Blob) -> Document:
    name = image.name or "picture"
    request = Message("user", prompt("geoagent.skills", "poster"), (for_a_model(image.data),))
    listings = tuple(
        Listing(
            name=item["name"],
            venue=item["venue"],
            address=item["address"],
            when=item["when"],
            text=item["quote"] or " ".join(filter(None, item.values())),
            doubts=(remark("read_from_a_picture"),),
        )
        for item in places_read_from(ctx, chat_model(ctx), request)
    )
    return Document(origin=Origin(title=f"{name} (read from the picture by a model)"), listings=listings)
