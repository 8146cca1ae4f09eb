"""A message, read by a model into the same edits. Code weighs them against the built-in reader's."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from geoagent.domain import edits as ed
from geoagent.domain.errors import InputError, UnusableReplyError
from geoagent.domain.message import Choice, Message, Setting
from geoagent.domain.problems import OPEN, Problem
from geoagent.domain.references import Named, Pin, PlaceRef, Position, Span
from geoagent.domain.remarks import Remark, remark
from geoagent.ports import chat
from geoagent.program.registry import Skill
from geoagent.reading.disputes import Dispute, bare, wish_of
from geoagent.skills import tables
from geoagent.skills.context import Services
from geoagent.text import notation
from geoagent.text.messages import phrase, say
from geoagent.text.replies import json_object_in, objects_under, strict_object, text_under
from geoagent.text.templates import prompt
from geoagent.text.topics.model import all_topics
from geoagent.text.wishes import label_of

_TEXT = {"type": "string"}
_SCHEMA = strict_object(thought=_TEXT, language=_TEXT, agree={"type": "boolean"}, edits=notation.EDITS_SCHEMA)
_MOST_EDITS, _PLAIN_COMMAND_BYTES = 60, 12


@dataclass(frozen=True, slots=True)
class ModelReading:
    message: Message
    thought: str = ""
    notices: tuple[Remark, ...] = ()


def is_beyond_doubt(text: str, own: Message, setting: Setting) -> bool:
    """A formula or a picture question, or a command such as "undo" or "drop 3"."""
    if any(isinstance(edit, ed.New) for edit in own.edits):
        return any(isinstance(edit, ed.New) and edit.problem for edit in own.edits)
    is_plain = own.edits and all(isinstance(edit, ed.Undo | ed.Redo | ed.Drop | ed.Restore) for edit in own.edits)
    is_alike = setting.request and setting.request.language == own.language
    return bool(is_plain and is_alike and not (own.unread or own.rivals) and len(text.encode()) <= _PLAIN_COMMAND_BYTES)


def read_with_model(
    text: str, setting: Setting, own: Message, services: Services, plugins: Sequence[Skill]
) -> ModelReading:
    """`own` is the built-in reader's. The model may mend its reply once. Raises ServiceError and UnusableReplyError."""
    assert services.model
    reader = _Reader(unicodedata.normalize("NFKC", text), setting, own, services)
    messages = [chat.Message("system", _instructions(setting, plugins)), chat.Message("user", reader.circumstances())]
    for is_last in (False, True):
        written = services.model.reply(messages, schema=_SCHEMA, max_tokens=1500).text
        if (reply := json_object_in(written)) is None or not {"agree", "edits"} & reply.keys():
            break
        reading, faults = reader.weighed(reply)
        if reading and (is_last or not faults):
            return reading
        again = "\n".join((*faults[:8], "Give the whole reply again, mended."))
        messages += [chat.Message("assistant", written[:4000]), chat.Message("user", again)]
    raise UnusableReplyError


def as_a_rival(message: Message, language: str) -> tuple[Choice, ...]:
    """Offered beside the reading that was taken, one step away."""
    labels = [label_of(wish, language) for edit in message.edits if (wish := wish_of(edit))]
    label = remark("read_as_wishes", wishes=phrase("comma", language).join(labels)[:200])
    return (Choice(label=label if labels else remark("read_as_another_change"), edits=message.edits),) * bool(
        message.edits
    )


def _instructions(setting: Setting, plugins: Sequence[Skill]) -> str:
    offers = "".join(f", which may call `{skill.name}`: {skill.summary[:120]}" for skill in plugins[:20])
    described = notation.described(
        trip=True, pins=bool(setting.map), plan=bool(setting.request and setting.request.plan)
    )
    return prompt("geoagent.reading", "read", notation=described, topics=", ".join(all_topics()), plugins=offers)


class _Reader:
    def __init__(self, text: str, setting: Setting, own: Message, services: Services) -> None:
        self._text, self._setting, self._own, self._services = text, setting, own, services
        self._labels: dict[str, PlaceRef] = {
            **tables.pin_labels(setting.map),
            **tables.pin_labels(setting.glance, "#s"),
        }
        shown = {place.id for place in self._labels.values() if isinstance(place, Pin)}
        others = dict.fromkeys(notation.references_in((own.edits, setting.request)))
        unlisted = (p for p in others if isinstance(p, Position) or (isinstance(p, Pin) and p.id not in shown))
        self._unlisted = {f"@{number}": place for number, place in enumerate(unlisted, 1)}
        self._labels |= self._unlisted

    def circumstances(self) -> str:
        setting, own, drawn, back = self._setting, self._own, self._setting.map, self._setting.question_back
        given = {"position": setting.has_here, "files": setting.brings_files, "pictures": setting.brings_images}
        tried = [notation.item_for(edit, self._labels) for edit in own.edits]
        tried += [{"do": "unread", "words": span.text} for span in own.unread]
        unlisted = (f"{label} {getattr(p, 'name', 'the given coordinates')}" for label, p in self._unlisted.items())
        lines = {
            "Today": f"{setting.today:%A} {setting.today} {setting.locale}",
            "The user has given": ", ".join(name for name, has in given.items() if has),
            "The standing request": setting.request and tables.wish_table(setting.request, self._labels),
            "Its map": drawn and (tables.timetable_text(drawn) or tables.pin_list(drawn)),
            "A side map, shown since": setting.glance and tables.pin_list(setting.glance, "#s"),
            "Not on the map": "; ".join(unlisted)[:1000],
            "Last spoken of": ", ".join(pin.name[:60] for pin in setting.spoken_of),
            "The agent has just asked": back and say(back.remark),
            "About (start anew with the whole of it)": back and back.pending and tables.wish_table(back.pending, {}),
            "The message": self._text,
            "The built-in reader": f"would ask: {say(own.question_back.remark)}"
            if own.question_back
            else json.dumps(tried, ensure_ascii=False)[:3000],
        }
        return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)

    def weighed(self, reply: dict[str, Any]) -> tuple[ModelReading | None, list[str]]:
        """The reading that would stand, and what the model should mend."""
        own, thought, items = self._own, text_under("thought", reply), objects_under("edits", reply)[:_MOST_EDITS]
        language = self._language(text_under("language", reply).lower().partition("-")[0])
        if reply.get("agree") is True or not items:
            return ModelReading(replace(own, language=language), thought), []
        spans = [notation.cited(item.get("words"), self._text) for item in items]
        read: list[tuple[ed.Edit | None, Span | None]] = []
        faults = []
        for item, span in zip(items, spans, strict=True):
            try:
                read.append((self._edit(item, span, language), span))
            except InputError as error:
                faults.append(str(error))
        if faults:
            return None, faults
        dispute = Dispute(self._text, own, read, self._services.geoparser)
        flagged = [span for item, span in zip(items, spans, strict=True) if span and item.get("do") == "unread"]
        edits = tuple(edit for edit, _ in read if edit)
        is_new = any(isinstance(edit, ed.New) for edit in edits)
        message = Message(
            language=language,
            edits=edits,
            unread=(*flagged, *dispute.still_unread()),
            rivals=as_a_rival(own, language)
            if dispute.is_about_a_place_or_a_not() or dispute.is_about_a_change()
            else (),
            spoken_of=tuple(each for each in notation.references_in(edits) if isinstance(each, Pin))[-1:],
            is_glance=any(item.get("aside") is True for item in items) or (is_new and self._is_about_the_map(edits)),
            completes=own.completes and not is_new,
            adds_files=own.adds_files,
        )
        if faults := list(dispute.objections()):
            rivals = (*own.rivals, *as_a_rival(message, own.language)) if dispute.moves_a_place() else own.rivals
            return ModelReading(replace(own, rivals=rivals), thought, (remark("model_overruled"),)), faults
        told = (remark("model_takes", words=span.text[:80], name=name) for name, span in dispute.names_of_its_own())
        return ModelReading(message, thought, tuple(told)), list(self._unknown_names(edits))

    def _edit(self, item: dict[str, Any], span: Span | None, language: str) -> ed.Edit | None:
        edit = None
        if item.get("do") not in ("ignore", "unread"):
            edit = notation.edit_from(item | {"aside": None}, self._labels, span, "words")
        if isinstance(edit, ed.New):
            has_images = self._setting.brings_images or self._setting.has_images
            problem = Problem(OPEN, is_about_images=has_images) if edit.goal == "problem" else None
            return replace(edit, language=language, title=" ".join(self._text.split())[:120], problem=problem)
        back = self._setting.question_back
        requests = filter(None, (self._setting.request, back.pending if back else None))
        given = (*self._own.edits, *(ed.Add(wish=wish) for request in requests for wish in request.wishes))
        same = next((each for each in given if edit and bare(each) == bare(edit)), None)
        if span is None and same is None:
            raise InputError(f"{item.get('do')}: the message does not hold the words {text_under('words', item)!r}.")
        return same if same in self._own.edits or span is None else edit

    def _is_about_the_map(self, edits: Sequence[ed.Edit]) -> bool:
        goals = {edit.goal for edit in edits if isinstance(edit, ed.New)}
        return "other" in goals or (
            self._own.is_glance and any(getattr(e, "goal", "") in goals for e in self._own.edits)
        )

    def _language(self, code: str) -> str:
        """Words that were all read as English or Japanese are in that language."""
        own = self._own
        is_sure = own.language == "ja" or (own.language == "en" and self._text.isascii())
        is_sure = is_sure and not Dispute(self._text, own, (), self._services.geoparser).leaves_doubt()
        return code if re.fullmatch("[a-z]{2,3}", code) and not is_sure else own.language

    def _unknown_names(self, edits: Sequence[ed.Edit]) -> Iterator[str]:
        wishes = (wish for edit in edits if (wish := wish_of(edit)) and wish.kind in ("where", "waypoint"))
        for place in () if self._services.geocoders else notation.references_in(tuple(wishes)):
            if isinstance(place, Named) and not self._services.geoparser.locate(place.name):
                yield f"The gazetteer lacks {place.name!r}. Try another of its names, or a known place beside it."
