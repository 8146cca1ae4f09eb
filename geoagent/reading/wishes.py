"""The wishes that searches, trips and changes share: topics, demands, ranks, reach and ways of travelling."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, cast, get_args

from geoagent.domain import request as rq
from geoagent.domain.itinerary import Mode
from geoagent.domain.references import DayRef
from geoagent.reading.amounts import Amount, amount_in, numbers_in
from geoagent.reading.days import day_of
from geoagent.reading.hours import hours_of
from geoagent.reading.utterance import Mark, Utterance, cite, unclear
from geoagent.text.normalise import has_cjk
from geoagent.text.topics import broader_topics, find_topics, is_event_topic, is_known_topic

VAGUE = ("attractions", "events")
DEMANDS = tuple(key for key in get_args(rq.DemandKey) if key not in ("max_price", "has", "open", "timing"))
RANKS = {"best": "fame", "biggest": "size"} | {key: key for key in ("nearest", "farthest", "earliest", "latest")}
COMPASS = {side: f"{side}ernmost" for side in ("north", "south", "east", "west")}
_ADJECTIVE = re.compile("(?:ful|ous|ive|[ai]ble|ing|est|ic|al|[^r]y|ed|[ae]nt|ern|[\u3041-\u309f한은는운的])$")


def amount_of(mark: Mark | None, said: Utterance) -> Amount | None:
    amount = amount_in(mark.folded, said.words) if mark else None
    if mark and amount is None:
        said.give_back(mark)
    return amount


def bounded(value: float, most: float, mark: Mark) -> float:
    if not 0 < value <= most or mark.text.startswith("-"):
        raise unclear("read_impossible", words=mark.text)
    return value


def day_beside(mark: Mark, said: Utterance) -> DayRef | None:
    return day_of(said.beside(mark, "date", "on"), said)


def topics_of(mark: Mark, said: Utterance) -> list[str]:
    """Its topics, the head of a compound last. Words that the vocabulary lacks are a topic as they stand."""
    if mark.has("quote"):
        return ['"{}"'.format(mark.text.strip('"“”「」『』').replace('"', " ")[:200])]
    known = [unit.value for unit in mark.units if unit.kind == "topic"]
    whole = find_topics(" ".join(known) if len(known) == len(mark.units) else "" if known else mark.text)
    known = list(whole) if len(whole) == 1 or not known else known
    others = [unit for unit in mark.units if unit.kind in ("word", "name") and not unit.classes]
    sorts = [unit for unit in others if not _ADJECTIVE.search(unit.word) and len(unit.word) > 2 - has_cjk(unit.word)]
    if not known:
        is_alone = sum(each.type == "topic" for each in said.marks) == 1 and not mark.has("filler")
        if sorts or (others and is_alone):
            return [mark.text[:200]]
        return ["attractions"] * (mark.has("filler") or mark.has("visit"))
    known = [topic for topic in known if not any(topic in broader_topics(other) for other in known)]
    known = [topic for topic in known if topic not in VAGUE] or known
    head = next((unit for unit in reversed(mark.units) if unit.kind == "topic"), None)
    narrows = head and mark.role != "not" and known[-1] not in VAGUE and any(unit.end <= head.start for unit in sorts)
    return [mark.text[:200]] if narrows and said.words.language in ("en", "ja") else list(dict.fromkeys(known))


def interests(marks: Sequence[Mark], said: Utterance, stance: str = "wanted", *, dated: bool = False) -> list[rq.Wish]:
    """In "jazz bars", jazz is a demand on the bars. "Sights" says nothing beside a topic that is one."""
    found: list[rq.Wish] = []
    known = [mark for mark in marks if any(is_known_topic(t) and t not in VAGUE for t in topics_of(mark, said))]
    for mark in marks:
        topics, on = topics_of(mark, said), day_beside(mark, said) if dated else None
        # Loose words are of no use to a plan, and a search would ask them of the other topics' places too.
        qualifies = any(0 <= each.span.start - mark.span.end <= 1 for each in known)
        if dated or (known and not (mark.has("quote") or qualifies)):
            topics = [each for each in topics if is_known_topic(each)]
        if not topics:
            said.give_back(mark)
        is_compound = stance != "unwanted" and not dated and not mark.has("and") and said.words.language in ("en", "ja")
        for topic in topics:
            if topic == "family" and stance != "unwanted":
                found.append(rq.Demand(key="family", on=on, **cite(mark)))
            elif is_compound and topic != topics[-1] and topics[-1] != "family":
                found.append(rq.Demand(key="has", topic=topic, **cite(mark)))
            else:
                kind = cast(Literal["wanted", "only", "unwanted"], stance)
                found.append(rq.Interest(topic=topic, stance=kind, on=on, **cite(mark)))
    named = {each.topic for each in found if isinstance(each, rq.Interest)}
    needless = {"attractions"} if named - {"attractions"} or stance == "unwanted" else set()
    needless |= {"events"} if any(map(is_event_topic, named - {"events"})) or "sport" in named else set()
    return [each for each in found if not (isinstance(each, rq.Interest) and each.topic in needless)]


def demands(said: Utterance, *, dated: bool = False) -> Iterator[rq.Wish]:
    for mark in said.take("flag", *DEMANDS):
        yield rq.Demand(key=cast(rq.DemandKey, mark.role), on=day_beside(mark, said) if dated else None, **cite(mark))
    for mark in said.take("topic", "with"):
        for topic in set(topics_of(mark, said)[-1:]).difference(VAGUE):
            yield (
                rq.Demand(key="family", **cite(mark))
                if topic == "family"
                else rq.Demand(key="has", topic=topic, **cite(mark))
            )
    for mark in said.take("amount", "price"):
        if amount := amount_of(mark, said):
            price = rq.Money(amount=amount.number, currency=amount.currency)
            yield rq.Demand(key="max_price", price=price, **cite(mark))


def timing(said: Utterance, *, for_events: bool) -> Iterator[rq.Wish]:
    """When places must be open, or events be on."""
    opening, clock = said.flag("open"), said.first("clock", "at", "start", "end", "dinner", "lunch")
    hours = hours_of(clock, said, role="at")
    tonight = next((each for each in said.marks if each.type == "date" and each.has("part")), None)
    part = hours.part or (hours_of(tonight, said).part if tonight and not hours.at else None)
    if opening or hours.at or part:
        key: rq.DemandKey = "timing" if for_events else "open"
        if key == "open" or hours.at or part:
            yield rq.Demand(key=key, at=hours.at, until=hours.until, part=part, **cite(opening, clock or tonight))


def ranks(said: Utterance) -> Iterator[rq.Wish]:
    """ "The biggest cities" asks for no cut, and "the biggest city" for one."""
    flags, counted = said.take("flag", *RANKS, *COMPASS), said.first("amount", "count")
    topics = (mark for mark in said.marks if (mark.type, mark.role) == ("topic", "want"))
    phrases = (mark for mark in topics if mark.units[1:] or " " in mark.text)
    inside = {key: mark for mark in phrases for key in ("biggest", "nearest") if f"+{key}" in tags_of(mark, said)}
    counted = counted or next((each for each in flags if holds_a_count(each, said)), None)
    amount = amount_of(counted, said)
    count = round(bounded(amount.number, 10_000, counted) + 0.01) or 1 if amount and counted else None
    if flags or count or inside:
        keys = (*(flag.role for flag in flags), *inside)
        by = compass(said) or next((RANKS[key] for key in keys if key != "best"), "fame")
        is_one = by in ("size", "nearest") and said.act == "search" and _is_singular(said)
        is_one = is_one or (by != "fame" and said.says("only") and not (said.says("those") or said.says_a("topic")))
        yield rq.Rank(
            by=cast(rq.Measure, by), count=count or (1 if is_one else None), **cite(*flags, counted, *inside.values())
        )


def holds_a_count(mark: Mark, said: Utterance) -> bool:
    """As "top two" does, and "the best one" does not."""
    return any(number > 1 and not is_ordinal for number, is_ordinal in numbers_in(mark.folded, said.words))


def compass(said: Utterance) -> str | None:
    """The rank of "furthest north". Its side is a value, which the words give more surely than the tagger."""
    for mark in (each for each in said.marks if each.type == "flag" and each.role in (*COMPASS, *RANKS)):
        if side := next(
            (tag[1:] for tag in tags_of(mark, said) if tag[1:] in COMPASS), mark.role in COMPASS and mark.role
        ):
            return COMPASS[side]
    return None


def _is_singular(said: Utterance) -> bool:
    heads = [unit for mark in said.marks for unit in mark.units if unit.kind == "topic" and mark.role == "want"]
    return said.words.language == "en" and len(heads) == 1 and "one" in heads[0].traits


def tags_of(mark: Mark, said: Utterance) -> list[str]:
    return [tag for found in said.words.tags.find_all(mark.folded) for tag in found.meaning]


def reach(said: Utterance) -> Iterator[rq.Wish]:
    for mark in said.take("amount", "radius", "beyond"):
        amount, at_least = amount_of(mark, said), mark.role == "beyond"
        if amount and amount.minutes is not None:
            yield rq.Reach(minutes=bounded(amount.minutes, 14_400, mark), at_least=at_least, **cite(mark))
            if amount.unit == "stroll":
                yield rq.Transport(mode="walk", **cite(mark))
        elif amount and (amount.km is not None or not amount.unit):
            km = amount.number if amount.km is None else round(amount.km, 2)
            yield rq.Reach(km=bounded(km, 20_040, mark), at_least=at_least, **cite(mark))
        else:
            said.give_back(mark)


def transport(said: Utterance, *, dated: bool = False) -> Iterator[rq.Wish]:
    if carless := said.flag("-drive"):
        yield rq.Transport(mode="transit", **cite(carless))
    if marks := said.take("flag", *get_args(Mode)):
        on = day_beside(marks[-1], said) if dated else None
        yield rq.Transport(mode=cast(Mode, marks[-1].role), on=on, **cite(marks[-1]))
