"""The stretches of a message that have a type, and what code knows of them better than the tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from geoagent.reading.units import GRAMMAR, Unit
from geoagent.text.normalise import has_cjk

_SURE_KINDS = {
    "point": ("place",),
    "pin": ("place", "amount"),
    "quote": ("topic", "place"),
    "day": ("date",),
    "date": ("date", "amount", "clock", "flag"),
    "clock": ("clock", "amount"),
    "amount": ("amount", "clock", "date", "flag", "place"),
}
_TIMES = ("minute", "hour", "day", "night", "week", "fortnight", "month")
_WAYS = ("km", "m", "mi", "ft", "yd", "block", "steps", "minute", "hour")
_UNITS_OF_ROLES = {
    **dict.fromkeys(("length", "days", "more", "fewer", "later", "earlier", "stay"), _TIMES),
    **dict.fromkeys(("radius", "beyond", "walk"), _WAYS),
    **dict.fromkeys(("count", "rival"), ("count",)),
    "price": ("money",),
}
_POINTERS = frozenset(("here", "it", "those", "home"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Stretch:
    """The units of a place, topic, date, clock, amount or flag. Any other unit is a stretch of no type."""

    type: str
    units: tuple[Unit, ...]
    clause: int = 0
    sentence: int = 0


def types_allowed(unit: Unit) -> tuple[str, ...] | None:
    """What a parser or the gazetteer is sure of cannot be passed over, only set aside. The likeliest type is first."""
    has_digit = any(map(str.isdecimal, unit.word))
    if unit.kind in _SURE_KINDS and (has_digit or unit.kind in ("day", "quote")):
        return _SURE_KINDS[unit.kind]
    if unit.kind == "date" and len(unit.word) > (1 if has_cjk(unit.word) else 3) and "or_word" not in unit.traits:
        return _SURE_KINDS["date"]
    if unit.kind == "topic" and not unit.classes and "vague" not in unit.traits:
        return ("topic", "place", "flag")
    is_known = {"renown_2", "renown_3"} & {*unit.traits} and not {"is_demonym", "is_code"} & {*unit.traits}
    is_a_word = unit.classes or any(trait.startswith("in_dictionary_common") for trait in unit.traits)
    return ("place", "topic") if is_known and not is_a_word else None


def roles_ruled_out(stretch: Stretch, situation: str) -> frozenset[str]:
    """What an amount's unit says that it cannot be: "top 6" is no length of a trip, and "2 km" no count."""
    if stretch.type != "amount":
        return frozenset()
    units = {trait[5:] for unit in stretch.units for trait in unit.traits if trait.startswith("unit_")}
    is_bare = all(unit.kind in ("number", "pin") or "+best" in unit.classes for unit in stretch.units)
    if is_bare and situation != "plan":
        return frozenset(("length",))
    return frozenset(role for role, fitting in _UNITS_OF_ROLES.items() if units and units.isdisjoint(fitting))


def is_an_edge(unit: Unit) -> bool:
    """Whether it can open or close a place or a date. "To" and "not" can only stand inside one."""
    return unit.kind != "stop" and (
        unit.kind != "word" or GRAMMAR.isdisjoint(unit.classes) or not _POINTERS.isdisjoint(unit.classes)
    )


def trimmed(units: Sequence[Unit], labels: Sequence[str]) -> list[str]:
    labels = list(labels)
    for at, (unit, following) in enumerate(pairwise(units)):
        if labels[at] in ("B-place", "B-flag") and "side" in unit.classes and "of" in following.classes:
            labels[at : at + 2] = "O", "O"  # "south of Barcelona" names one place
        elif (labels[at : at + 2] == ["B-place", "B-place"] and "side" in unit.classes and unit.kind == "word") or (
            labels[at] in ("I-place", "I-topic") and unit.word in ".。!?"
        ):
            labels[at] = "O"
        elif unit.kind == "date" and following.word == "day" and unit.word[-1].isdecimal():
            labels[at + 1] = "O"  # "11-13 August day by day"
        elif labels[at] == "B-date" and unit.kind == "clock":
            labels[at] = "B-clock"
    for order, step in ((range(len(units)), -1), (range(len(units) - 1, -1, -1), 1)):
        for at in order:
            inner = at if step < 0 else at + 1
            is_outermost = not (
                0 < inner < len(units) and labels[inner][:2] == "I-" and labels[inner - 1][2:] == labels[inner][2:]
            )
            is_bare_article = step > 0 and "the" in units[at].classes and _POINTERS.isdisjoint(units[at].classes)
            if labels[at][2:] in ("place", "date") and is_outermost and (is_bare_article or not is_an_edge(units[at])):
                labels[at] = "O"
    return labels


def with_whole_names(units: Sequence[Unit], labels: Sequence[str]) -> list[str]:
    """Capitalised words in a row are one name, unless both are known places: "Hotel Granvia Kyoto"."""
    labels = list(labels)
    is_prose = sum("shape_a" in unit.traits for unit in units) > 1
    for at in [*range(1, len(units)), *range(len(units) - 1, 0, -1)] if is_prose else ():
        pair, types = units[at - 1 : at + 1], {labels[at - 1][2:], labels[at][2:]}
        is_capital = all(
            "shape_Aa" in unit.traits and "plural" not in unit.traits and (not unit.classes or unit.value)
            for unit in pair
        )
        opens = at < 2 or units[at - 2].kind == "stop"
        is_apart = all(types_allowed(unit) == ("place", "topic") for unit in pair) or (
            opens and labels[at - 1][2:] != "place" and not pair[0].value
        )
        if (
            is_capital
            and "place" in types
            and types <= {"place", "topic", ""}
            and pair[0].end + 1 == pair[1].start
            and not is_apart
            and not (opens and "topic" in types)
        ):
            labels[at - 1 : at + 1] = [labels[at - 1] if labels[at - 1][2:] == "place" else "B-place", "I-place"]
    return labels


def stretches_of(units: Sequence[Unit], labels: Sequence[str]) -> list[Stretch]:
    """A label is "B-" or "I-" and a type, or "O"."""
    groups: list[tuple[str, list[Unit]]] = []
    for unit, label in zip(units, labels, strict=True):
        if label.startswith("I-") and groups and groups[-1][0] == label[2:]:
            groups[-1][1].append(unit)
        else:
            groups.append((label[2:], [unit]))
    stretches, clause, sentence = [], 0, 0
    for index, (kind, members) in enumerate(groups):
        stretches.append(Stretch(type=kind, units=tuple(members), clause=clause, sentence=sentence))
        if not kind and (members[0].kind == "stop" or "break" in members[0].classes):
            before, after = (groups[at][0] if 0 <= at < len(groups) else "" for at in (index - 1, index + 1))
            clause += members[0].word not in ("(", ":") and not (before == after != "" and members[0].word in ",、")
            sentence += members[0].word in ".。!?;"
    return stretches
