"""Topics in questions and prose.

Beside a topic's own words, wordings/ has a file for each language with the plurals, activities and loose phrases by
which people ask for it. Each is read in every language, so none may be an everyday word of another.
"""

import re
from collections.abc import Iterator
from functools import cache

from geoagent.text.normalise import fold_aligned
from geoagent.text.phrases import Found, Phrases, listed, load_vocabulary
from geoagent.text.topics.model import all_topics, with_plural

_WORDINGS = ("en", "ja", "de", "fr", "es", "ko", "zh")
_LONG_KATAKANA = re.compile("[ァ-ヴー]{4,}")  # in hiragana, a shorter word may be grammar: イルカ, いるか
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヴ") + 1)}
_VARIANT_KANJI = dict(zip("館園島滝渓岳峰浜灯駅桜国芸跡", "舘薗嶋瀧溪嶽峯濱燈驛櫻國藝蹟", strict=True))


@cache
def topic_phrases() -> Phrases[str]:
    """All that names a topic in a question. In prose, "go for a swim" would make no place a beach."""
    meanings: dict[str, str] = {}
    for language in _WORDINGS:
        for topic, line in load_vocabulary(__package__, f"wordings/{language}.toml").items():
            forms = (form for word in listed(line) for form in (with_plural(word) if language == "en" else (word,)))
            meanings |= dict.fromkeys(forms, topic)
    meanings |= _own_words()
    return Phrases({form: topic for word, topic in meanings.items() for form in _respelt(word)} | meanings)


def _respelt(word: str) -> Iterator[str]:
    """The other ways in which a Japanese word is typed: こんびに, 博物舘."""
    if word.isascii():
        return
    if _LONG_KATAKANA.fullmatch(word):
        yield word.translate(_TO_HIRAGANA)
    yield from (word.replace(usual, variant) for usual, variant in _VARIANT_KANJI.items() if usual in word)


@cache
def prose_phrases() -> Phrases[str]:
    return Phrases(_own_words())


@cache
def _own_words() -> dict[str, str]:
    meanings: dict[str, str] = {}
    for topic in all_topics().values():
        meanings |= dict.fromkeys((word.lstrip("-") for word in topic.other if word.startswith("-")), topic.id)
    for topic in all_topics().values():
        words = (
            topic.id,
            *topic.asked,
            *(word for words in topic.words.values() for word in words),
        )
        meanings |= {form: topic.id for word in words for form in with_plural(word)}
    return meanings


def topic_spans(text: str) -> tuple[Found[str], ...]:
    return tuple(prose_phrases().find(fold_aligned(text)))


def find_topics(text: str) -> tuple[str, ...]:
    """The topics that a text names, in its order and without their broader topics."""
    return tuple(dict.fromkeys(found.meaning for found in topic_spans(text)))


def split_query(text: str) -> tuple[tuple[str, ...], str]:
    """The topics of a search text, and the rest of its words."""
    spans = tuple(topic_phrases().find(fold_aligned(text)))
    starts = (0, *(found.end for found in spans))
    ends = (*(found.start for found in spans), len(text))
    rest = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
    words = (word for word in rest.split() if word.strip(",、・/&のやと"))
    return tuple(dict.fromkeys(found.meaning for found in spans)), " ".join(words)
