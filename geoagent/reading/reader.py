"""A message, read into edits."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain.errors import InputError, TooLargeError
from geoagent.domain.message import Message, Setting
from geoagent.domain.problems import Problem
from geoagent.domain.references import Pin
from geoagent.geoparse.geoparser import Geoparser
from geoagent.reading.lexicon import language_of, lexicon
from geoagent.reading.problems import read_problem
from geoagent.reading.problems.pictures import is_about_the_picture, picture_problem
from geoagent.reading.readings import likeliest_message
from geoagent.reading.tagger import NO_MARK, tagger
from geoagent.reading.units import units_of
from geoagent.reading.utterance import Utterance, marks_of

LONGEST_QUESTION = 2_000
_MOST_NAMES = 5_000  # of a map's pins, looked for in a message


def read_message(text: str, setting: Setting, geoparser: Geoparser) -> Message:
    """Raises InputError for a message that is empty or too long, or that gives coordinates which are not on Earth."""
    standing = setting.request.language if setting.request else "en"
    language = language_of(text[:LONGEST_QUESTION], tagger().known_words, standing)
    if problem := read_problem(text):
        return _posed(problem, text, language)
    if len(text) > LONGEST_QUESTION:
        raise TooLargeError(
            f"The question has {len(text):,} characters. The limit is 2,000. Hand a long text over as a file."
        )
    cleaned = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") and each != "\n" else each for each in text)
    if not any(map(str.isalnum, cleaned)) and not (setting.request and cleaned.strip()):
        raise InputError("The question is empty. Ask something like “August fireworks near Tokyo”.")
    said = _utterance(unicodedata.normalize("NFKC", cleaned)[:LONGEST_QUESTION], language, setting, geoparser)
    if (setting.brings_images or setting.has_images) and is_about_the_picture(text, _is_about_places(said)):
        return _posed(picture_problem(text), text, language)
    message = likeliest_message(said)
    return replace(message, language=language, spoken_of=tuple(dict.fromkeys(_pins_in(message)))[:1])


def _posed(problem: Problem, text: str, language: str) -> Message:
    title = " ".join(text[:300].split())[:120]
    return Message(language=language, edits=(ed.New(goal="problem", language=language, title=title, problem=problem),))


def _utterance(text: str, language: str, setting: Setting, geoparser: Geoparser) -> Utterance:
    words = lexicon(language)
    places = setting.map.places.items[:_MOST_NAMES] if setting.map else ()
    shown = (name for place in places for name in (place.name, *place.listing.other_names))
    tagged = tagger().tag(units_of(text, words, setting.today, geoparser, shown), words, _situation(setting))
    act, marks = next(iter(tagged.acts)), list(marks_of(text, tagged))
    return Utterance(text=text, words=words, setting=setting, geoparser=geoparser, tagged=tagged, act=act, marks=marks)


def _situation(setting: Setting) -> str:
    if setting.brings_files and setting.request is None:
        return "map"
    if setting.request is None or (setting.request.goal in ("problem", "other", "recap") and not setting.map):
        return "first"
    return "plan" if setting.request.goal == "trip" else "map"


def _is_about_places(said: Utterance) -> bool:
    roles = zip(said.marks, said.tagged.roles_in(said.act), strict=True)
    places = (mark for mark, odds in roles if mark.type == "place" and odds["aside"] + odds[NO_MARK] < 0.5)
    names_one = any(said.locate(mark.text) or (mark.has("here") and said.setting.has_here) for mark in places)
    return said.act == "recap" or (names_one and said.act != "other")


def _pins_in(message: Message) -> Iterator[Pin]:
    for edit in reversed(message.edits):
        wish = getattr(edit, "wish", None)
        named = (*getattr(getattr(edit, "question", None), "places", ()), getattr(edit, "pin", None))
        yield from (
            each for each in (*named, getattr(wish, "pin", None), getattr(wish, "place", None)) if isinstance(each, Pin)
        )
