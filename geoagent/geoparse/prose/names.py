"""The names of events and sights in running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from geoagent.geoparse.addresses.words import words as title_words
from geoagent.geoparse.prose.kinds import kinds_of
from geoagent.geoparse.prose.words import words
from geoagent.text.dates import find_dates
from geoagent.text.normalise import has_cjk, name_key
from geoagent.text.topics import is_event_topic, topic_spans

_CAPITAL = r"(?:(?:St|Mt|Ste)\. )?[A-ZÀ-ÞĀŌŪ][\w'’-]*"
_LINKS = r"(?:of|of the|de|du|des|de la|del|della|di|no|am|an der|d'|&)"
CAPITALISED = rf"(?:\d+(?:st|nd|rd|th) )?{_CAPITAL}(?: (?:{_LINKS} )?{_CAPITAL}){{0,8}}"
_LATIN_NAME = re.compile(rf"(?<![\w'’-]){CAPITALISED}(?: (?:fireworks(?: festival| display)?|festival)\b)?")
_QUOTED = re.compile(r"[「『]([^「」『』]{2,60})[」』]")
_CJK_RUN = re.compile(r"(?:第\d+回 ?)?[々ぁ-ヺー・㐀-鿿]{3,}")
# A particle, where it follows a noun and does not open a word in kana.
_PARTICLE = re.compile(
    r"(?:(?<=[^ぁ-ん])|(?<=まつり)|(?<=祭り)|(?<=おどり)|(?<=踊り))"
    r"(?:[ぁ-ん]{0,4}?(?:される|れる|する|した|てい[たる]|など|という|として|ともに|おける|おいて|なる|ある|しい|から|まで|では|には|にて)|[はがをにでとものやへなる])"
    r"|^(?:そして|また|なお|この|その|(?:には|から|まで|[はにのがをで])(?![ぁ-ん]))"
)
_SOMEWHERES = re.compile("[㐀-鿿]{2,3}の")
_VERB_ENDING = re.compile("[ぁ-ん]{1,2}[^ぁ-ん]|[ぁ-ん]*(?:ない|いる|して)")
_READING = re.compile(r"\([ぁ-ゖー ・、]+\)")
_POSSESSIVE = re.compile(r"^\S+['’]s (?=\S+ \S)")
_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    start: int
    end: int
    is_event: bool


def without_dates(text: str) -> str:
    """The text at the same length, with a dash where each date began."""
    for span in find_dates(text):
        text = text[: span.start] + "—".ljust(span.end - span.start) + text[span.end :]
    return text


@lru_cache(maxsize=1024)
def is_proper(name: str) -> bool:
    """Whether words name one thing, and not a kind of thing or a list of them."""
    if not 2 <= len(name) <= _LONGEST_NAME or words("roundup").search(name):
        return False
    rest = name
    for span in reversed(topic_spans(name)):
        rest = rest[: span.start] + " " + rest[span.end :]
    rest = name_key(title_words("edition").sub("", rest)).removeprefix("the").strip("の")
    return len(rest) >= (1 if has_cjk(rest) and len(name) > 2 else 2) and not rest.isdigit()


def names_in(sentence: str) -> list[Name]:
    masked = _READING.sub(lambda reading: " " * len(reading[0]), _mask(sentence))
    found = [*_japanese(masked), *_latin(_QUOTED.sub(lambda quoted: " " * len(quoted[0]), masked))]
    return sorted(found, key=lambda name: name.start)


def _mask(sentence: str) -> str:
    """Dates with a number cannot be part of a name. "Summer" and "Christmas" can."""
    for span in find_dates(sentence) if any(map(str.isdigit, sentence)) else ():
        if any(letter.isdigit() for letter in sentence[span.start : span.end]):
            sentence = sentence[: span.start] + "," * (span.end - span.start) + sentence[span.end :]
    return sentence


def _named(text: str, start: int) -> Name | None:
    topics = kinds_of(text) if len(text) <= _LONGEST_NAME else ()
    if not topics or not is_proper(text):
        return None
    return Name(text, start, start + len(text), any(map(is_event_topic, topics)))


def _latin(sentence: str) -> Iterator[Name]:
    for match in _LATIN_NAME.finditer(sentence):
        text = match.group()
        while " " in text and words("opener").fullmatch(text.partition(" ")[0]):
            text = text.partition(" ")[2]
        bare = _POSSESSIVE.sub("", text)
        name = _named(text, match.end() - len(text))
        if name and name.is_event and bare != text and not text.startswith(("St", "Saint", "New Year")):
            name = _named(bare, match.end() - len(bare)) or name
        if not name and words("takes_place").match(sentence, match.end()) and is_proper(text):
            name = Name(text, match.end() - len(text), match.end(), True)
        if name and (" " in text or len(text) > 7):
            yield name


def _japanese(sentence: str) -> Iterator[Name]:
    for quoted in _QUOTED.finditer(sentence):
        held = re.match(r"[がはをも]", sentence[quoted.end() :]) and words("held").search(sentence, quoted.end())
        if name := _named(quoted[1], quoted.start(1)) or (held and Name(quoted[1], *quoted.span(1), True)):
            yield name
    for run in _CJK_RUN.finditer(_QUOTED.sub(lambda quoted: " " * len(quoted[0]), sentence)):
        yield from _in_run(run.group(), run.start())


def _in_run(run: str, offset: int) -> Iterator[Name]:
    start = before = 0
    for end, following in [*(particle.span() for particle in _PARTICLE.finditer(run)), (len(run), len(run))]:
        name = _named(run[start:end], offset + start)
        # 足立の花火 is a name, though 花火 alone is none.
        if not name and _SOMEWHERES.fullmatch(run, before, start) and title_words("event").fullmatch(run[start:end]):
            name = _named(run[before:end], offset + before) if run[end : end + 1] in "はが" else None
        if name and not find_dates(name.text[:2]) and not _VERB_ENDING.match(name.text):
            yield name
        before, start = start, following
