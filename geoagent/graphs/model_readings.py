"""A turn's words in a model's hands: its reading beside the built-in one, and the reply in the user's language."""

import json
import re
from dataclasses import replace

from geoagent.domain.attempts import Step, best_of
from geoagent.domain.errors import InputError, ServiceError, UnusableReplyError
from geoagent.domain.message import Message
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.turns import Turn
from geoagent.graphs.run import Run
from geoagent.graphs.state import Work
from geoagent.graphs.tasks import work_for
from geoagent.graphs.threads import Thread
from geoagent.ports import chat
from geoagent.skills.offers import added_by_plugins
from geoagent.text.messages import say
from geoagent.text.notation import item_for
from geoagent.text.replies import json_object_in, strict_object
from geoagent.text.templates import prompt

_LONGEST_TRANSLATED = 6000
_LINK = re.compile(r"\w+://\S+|www\.\S+")


def notice_of(error: ServiceError | UnusableReplyError) -> Remark:
    return remark("model_failed", cause=error.cause) if isinstance(error, ServiceError) else remark("model_unusable")


def work_as_read(turn: Turn, own: Message, thread: Thread, run: Run) -> Work:
    """`own` is the built-in reader's message, which stands unless the model's accounts for the words as well."""
    from geoagent.reading.by_model import is_beyond_doubt, read_with_model

    services, setting = run.services, thread.setting_for(turn)
    if services.model is None or is_beyond_doubt(turn.question, own, setting):
        return work_for(turn, own, thread, services)
    try:
        reading = read_with_model(turn.question, setting, own, services, added_by_plugins(run.skills))
        work = work_for(turn, reading.message, thread, services)
    except (ServiceError, UnusableReplyError, InputError) as error:
        notice = notice_of(UnusableReplyError() if isinstance(error, InputError) else error)
        gave_up = isinstance(error, ServiceError)
        return replace(work_for(turn, own, thread, services), notices=(notice,), model_gave_up=gave_up)
    is_its_own = reading.message.edits != own.edits
    edits = json.dumps([item_for(edit, {}) for edit in reading.message.edits], ensure_ascii=False)[:2000]
    result = edits if is_its_own else " ".join(map(say, reading.notices)) or "As the built-in reader read it."
    step = Step(observation=turn.question, thought=reading.thought or "What is asked?", action="read", result=result)
    run.on_step(step)
    can_fall_back = is_its_own and own.edits and not own.unread
    return replace(
        work,
        notices=reading.notices,
        opening=(step,),
        readings=(reading.message, own) if can_fall_back else (),
    )


def as_first_read(work: Work, thread: Thread, run: Run) -> Work | None:
    """Where the model's reading has come to nothing, and the built-in reader's accounts for all the words."""
    best = best_of(work.attempts)
    is_answered = (best and best.outcome and (best.score or 0) >= 0) or not (work.needs_a_program or work.question_back)
    asks_the_user = work.question_back and work.question_back.remark.code == "where_are_you"
    if not work.readings or is_answered or asks_the_user:
        return None
    models, own = work.readings
    from geoagent.reading.by_model import as_a_rival

    own = replace(own, rivals=(*own.rivals, *as_a_rival(models, own.language)))
    return replace(
        work_for(work.turn, own, thread, run.services),
        opening=(*work.opening, *(replace(s, attempt=0, sketches=()) for each in work.attempts for s in each.steps)),
        notices=(remark("model_overruled"),),
        model_gave_up=True,
    )


def in_the_users_language(text: str, work: Work, run: Run) -> str:
    """The product's own words are English and Japanese. A translation must keep every figure and link."""
    model, language = run.services.model, work.task.request.language
    if model is None or language in ("en", "ja") or work.model_gave_up or not 0 < len(text) <= _LONGEST_TRANSLATED:
        return text
    request = chat.Message("user", prompt("geoagent.reading", "translate", language=language, text=text))
    try:
        reply = model.reply([request], schema=strict_object(text={"type": "string"}), max_tokens=200 + len(text)).text
    except ServiceError:
        return text
    translated = (json_object_in(reply) or {}).get("text")
    if not isinstance(translated, str) or not len(text) / 5 <= len(translated) <= 2 * len(text) + 40:
        return text
    is_faithful = _figures(text) <= _figures(translated) and _LINK.findall(text) == _LINK.findall(translated)
    return translated.strip().encode(errors="replace").decode() if is_faithful else text


def _figures(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall("[0-9]+", text)} - {"", "1"}  # "1 place" may be "a place"
