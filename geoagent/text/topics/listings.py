"""What a listing is, by its categories and by the head word of its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from geoagent.domain.documents import Listing
from geoagent.text.normalise import fold_aligned, has_cjk, with_digits_alike
from geoagent.text.phrases import Phrases, listed, load_vocabulary
from geoagent.text.topics.model import Topic, all_topics, with_plural
from geoagent.text.topics.words import find_topics, prose_phrases

_ASIDE = re.compile(r"[(【\[][^()【】\[\]]*[)】\]]")
_WORD = re.compile(r"[^\W\d_]+")
_CJK_PART = re.compile(r"[^\s\d「」『』~・,:!]+")
_LONGEST_NAME = 200
_LONGEST_PHRASE = 4
_LONGEST_ENDING = 14
_SHORTEST_ENDING = 4
_SHORTEST_STEM = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class _Index:
    codes: dict[str, tuple[Topic, ...]]
    closing: dict[str, Topic | None]  # None for a head that is no topic
    opening: dict[str, Topic]
    openers: frozenset[str]  # the first words of `opening`
    edges: frozenset[str]  # every word of `closing` and `opening`
    endings: dict[str, Topic | None]
    anywhere: Phrases[Topic]
    anywhere_hint: re.Pattern[str]
    ascii_hint: re.Pattern[str]  # the part of it that ASCII text can match, which is quicker
    links: frozenset[str]
    neutral_keys: frozenset[str]
    telling_facts: frozenset[str]


def listing_topics(listing: Listing) -> tuple[str, ...]:
    """Its topics, then their broader ones. A name may refine what the categories say, but not overrule it."""
    if listing.facts:
        facts = [f"{key}={value}" for key, value in listing.facts if key in _index().telling_facts]
        stated, explicit = _stated((*listing.categories, *facts))
    else:
        stated, explicit = _stated(listing.categories)
    named = _named(listing.name)
    if not named and listing.other_names:
        named = next(filter(None, map(_named, listing.other_names[:2])), ())
    if not (named or listing.when or listing.description or listing.facts) and len(stated) < 2:
        return stated[0].lineage if stated else ()
    topics = [*stated, *(topic for topic in named if _refines(topic, stated, explicit))]
    may_be_held = not (stated or explicit) or any(topic.id == "market" for topic in stated)
    if listing.when and may_be_held and not any(topic.is_event for topic in topics):
        topics.append(all_topics()["events"])
    if listing.description and any(topic.is_event for topic in topics):
        topics += [topic for topic in _anywhere(fold_aligned(listing.description)) if topic.described]
    topics += [topic for key, value in listing.facts if key == "good_for" for topic in _tastes(value)]
    if len(topics) == 1:
        return topics[0].lineage
    return tuple(dict.fromkeys([topic.id for topic in topics] + [each for topic in topics for each in topic.lineage]))


def name_topics(name: str) -> tuple[str, ...]:
    """What a name alone says that its bearer is, without the broader topics."""
    return tuple(topic.id for topic in _named(name))


def _refines(topic: Topic, stated: tuple[Topic, ...], explicit: bool) -> bool:
    if not stated:
        return not explicit
    if any(each.is_event for each in stated):
        return topic.is_event or topic.anywhere
    return any(each.id in topic.lineage for each in stated) or (topic.is_event and not explicit)


@lru_cache(maxsize=4096)
def _stated(categories: tuple[str, ...]) -> tuple[tuple[Topic, ...], bool]:
    """The topics of some categories, and whether a tag among them says what the place is."""
    index = _index()
    topics = [topic for category in categories for topic in _category(category.strip().lower(), index)]
    if any(each.id in ("cemetery", "school") for each in topics):
        topics = [topic for topic in topics if "place of worship" not in topic.lineage]
    keys = {category.partition("=")[0] for category in categories if "=" in category}
    return tuple({topic.id: topic for topic in topics}.values()), bool(keys - index.neutral_keys)


@lru_cache(maxsize=256)
def _tastes(good_for: str) -> tuple[Topic, ...]:
    return tuple(all_topics()[topic] for topic in find_topics(good_for))


def _category(category: str, index: _Index) -> Iterable[Topic]:
    key, is_tag, values = category.partition("=")
    if is_tag:
        tags = [f"{key}={value.strip()}" for value in values.split(";") if value != "no"]
        return [topic for tag in tags for topic in index.codes.get(tag) or index.codes.get(f"{key}=*", ())]
    if whole := prose_phrases().get(category):
        return [all_topics()[whole]]
    kind = category.rpartition("/")[2].removeprefix("schema:")
    return index.codes.get(kind) or [all_topics()[topic] for topic in find_topics(category.replace("_", " "))]


def _named(name: str) -> tuple[Topic, ...]:
    return _named_alike(with_digits_alike(name[:_LONGEST_NAME]))


@lru_cache(maxsize=4096)
def _named_alike(name: bytes) -> tuple[Topic, ...]:
    """No word for a topic has a digit."""
    index = _index()
    folded = fold_aligned(name.decode("utf-8", "surrogatepass"))
    bare = _ASIDE.sub(" ", folded)
    has_head, head = _cjk_head(bare, index) if not bare.isascii() and has_cjk(bare) else _spaced_head(bare, index)
    if has_head and (head is None or head.business or "museum" in head.lineage):
        return (head,) if head else ()
    events = _anywhere(folded)
    if head is None or (not head.is_event and any(topic.is_event for topic in events)):
        return events
    return (head, *(topic for topic in events if topic is not head))


def _anywhere(folded: str) -> tuple[Topic, ...]:
    index = _index()
    if not (index.ascii_hint if folded.isascii() else index.anywhere_hint).search(folded):
        return ()
    return tuple({found.meaning.id: found.meaning for found in index.anywhere.find(folded)}.values())


def _cjk_head(name: str, index: _Index) -> tuple[bool, Topic | None]:
    for part in reversed(_CJK_PART.findall(name)):
        for length in range(min(len(part), _LONGEST_ENDING), 0, -1):
            # One character needs a stem of two: 金閣寺 is a temple, but 松山 and 宮城 are just names.
            if part[-length:] in index.endings and (length > 1 or len(part) > _SHORTEST_STEM):
                return True, index.endings[part[-length:]]
    return False, None


def _spaced_head(name: str, index: _Index) -> tuple[bool, Topic | None]:
    words = _WORD.findall(name.partition(",")[0])
    words = words[1:] if words and words[0] in ("the", "le", "la", "l") else words
    if index.edges.isdisjoint(words):
        return _compound_head(words[-1] if words else "")
    first, link = None, len(words)
    if words[0] in index.openers:
        starts = (" ".join(words[:length]) for length in range(min(link, _LONGEST_PHRASE), 0, -1))
        first = next((index.opening[start] for start in starts if start in index.opening), None)
    if not index.links.isdisjoint(words):
        link = next((at for at, word in enumerate(words) if at and word in index.links), link)
    if first and (first.business or link < len(words)):
        return True, first
    for length in range(min(link, _LONGEST_PHRASE), 0, -1):
        if (phrase := " ".join(words[link - length : link])) in index.closing:
            return True, index.closing[phrase]
    return (True, first) if first else _compound_head(words[link - 1])


@lru_cache(maxsize=4096)
def _compound_head(last: str) -> tuple[bool, Topic | None]:
    index = _index()
    for length in range(min(len(last), _LONGEST_ENDING), _SHORTEST_ENDING - 1, -1):
        if last[-length:] in index.endings:
            return True, index.endings[last[-length:]]
    return False, None


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Sorted words, grouped by their first letter so that a search tries few of them at each place."""
    groups = groupby(words, key=lambda word: word[:1])
    return re.compile(
        "|".join(f"{re.escape(first)}(?:{'|'.join(re.escape(w[1:]) for w in rest)})" for first, rest in groups)
    )


def _key(phrase: str) -> str:
    return " ".join(_WORD.findall(fold_aligned(phrase)))


@cache
def _index() -> _Index:
    grammar = {key: listed(words) for key, words in load_vocabulary("geoagent.text.topics", "names.toml").items()}
    codes: dict[str, tuple[Topic, ...]] = {}
    closing: dict[str, Topic | None] = dict.fromkeys(grammar["other_heads"])
    endings: dict[str, Topic | None] = dict.fromkeys(grammar["other_cjk_heads"])
    opening: dict[str, Topic] = {}
    anywhere: dict[str, Topic] = {}
    for topic in all_topics().values():
        for code in topic.codes:
            codes[code.lower()] = (*codes.get(code.lower(), ()), topic)
        english = [form for word in topic.words["en"] for form in with_plural(word)]
        unspaced = [fold_aligned(word) for language in ("ja", "ko", "zh") for word in topic.words[language]]
        other = [_key(word) for word in topic.other]
        closing |= dict.fromkeys([*map(_key, english), *other], topic)
        opening |= dict.fromkeys([*other, *(_key(word) for word in english if " of " in word)], topic)
        endings |= dict.fromkeys([*unspaced, *(word[1:] for word in topic.other if word[0] == "-")], topic)
        if topic.is_event or topic.anywhere:
            anywhere |= dict.fromkeys(
                [*english, *unspaced, *(word.lstrip("-") for word in topic.other)],
                topic,
            )
    hints = sorted({re.split(r"[ '\-]", word)[0][: 5 if word.isascii() else 2] for word in anywhere})
    return _Index(
        codes=codes,
        closing=closing,
        opening=opening,
        openers=frozenset(phrase.partition(" ")[0] for phrase in opening),
        edges=frozenset(word for phrase in (*closing, *opening) for word in phrase.split()),
        endings=endings,
        anywhere=Phrases(anywhere),
        anywhere_hint=_any_of(hints),
        ascii_hint=_any_of(hint for hint in hints if hint.isascii()),
        links=frozenset(grammar["links"]),
        neutral_keys=frozenset(grammar["neutral_keys"]),
        telling_facts=frozenset(grammar["telling_facts"]),
    )
