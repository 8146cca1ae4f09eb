"""Putting an image before the chat model."""

from geoagent.domain.errors import SettingsError, SkillError
from geoagent.domain.maps import Map
from geoagent.domain.remarks import remark
from geoagent.domain.solutions import Solution
from geoagent.ports.chat import ChatModel, Message
from geoagent.skills.context import Context
from geoagent.skills.pictures import SIDE_FOR_A_MODEL, Picture
from geoagent.skills.vision.values import pixels_of
from geoagent.text.templates import prompt

_MOST_IMAGES = 8


def ask_about_image(ctx: Context, images: list[Picture | Map], question: str) -> Solution:
    """Ask the chat model about some images or sketches.

    Args:
        images: What it is shown.
        question: The whole question, with any choices.
    """
    from geoagent.render.photos import jpeg_of

    if not 0 < len(images) <= _MOST_IMAGES:
        raise SkillError(f"give 1 to {_MOST_IMAGES} images")
    pictures = tuple(jpeg_of(pixels_of(ctx, image), SIDE_FOR_A_MODEL) for image in images)
    request = Message("user", prompt("geoagent.skills", "ask", question=question), pictures)
    if not (answer := chat_model(ctx).reply([request], max_tokens=300).text.strip()):
        raise SkillError("the model gave no answer")
    ctx.notify(remark("model_concluded"))
    return Solution(value=answer, text=answer)


def chat_model(ctx: Context) -> ChatModel:
    if ctx.services.model is None:
        raise SettingsError("Reading a picture needs a multimodal chat model. Set GEOAGENT_MODEL.")
    return ctx.services.model
