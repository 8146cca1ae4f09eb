"""An answer as Markdown, for chat front ends and other agents. Whatever came from a source stays text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from geoagent.domain.answer import Answer
from geoagent.domain.timetable import TimetableLeg
from geoagent.text.legs import with_water
from geoagent.text.messages import phrase
from geoagent.text.next_steps import advice
from geoagent.text.options import without_options

Pin = dict[str, Any]
_PINS_LISTED = 40
_LEFT_OFF_LISTED = 5
_NOTES_LISTED = 12
_SKETCHES_SHOWN = 4
_LONGEST_LINK = 400
_FINE = ("exact", "venue", "street")
_DAY_SUMMARY = re.compile(r"^(?:Day \d+|\d+日目)(?: \(|（|[:：]).*$", re.M)
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{4}[.!?])\s|(?<=[。！？])")
# Entities, not backslashes: chat front ends read \[ and \( as the start of a formula.
_MARKUP = re.compile(r"[\\`*_\[\]<>$|~]|&(?=#?\w+;)|:(?=//)|^[#+=-]|(?<=\bwww)\.")


def plain(text: object, longest: int = 6000) -> str:
    words = shortened(" ".join(without_options(str(text)).split()), longest)
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", words)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def to_markdown(answer: Answer, *, most_bytes: int = 100_000, notes_first: bool = False) -> str:
    """The list of places gives way first where it would be over `most_bytes`."""
    language = answer.reading.language if answer.reading else "en"
    pins = [feature["properties"] for feature in answer.places["features"]]
    opening = "".join(_fitting(plain(_opening(answer)), most_bytes // 4))
    notes = "\n".join(_fitting(_notes(answer, language), most_bytes // 4))
    credits = plain(" · ".join(answer.places.get("credits", ())), 500)
    closing = _fitting((plain(advice(answer, "chat")), *_pictures(answer, language), credits), most_bytes // 4)
    room = most_bytes - 200 - len("\n\n".join((opening, notes, *closing)).encode(errors="replace"))
    lines = list(_timetable(answer, pins, language) if answer.itinerary else _pin_list(pins, language))
    body = _fitting(lines, room)
    unlisted = 0 if answer.itinerary else max(answer.counts.places - _PINS_LISTED, 0)
    if more := sum(line[0].isdigit() for line in lines[len(body) :]) + unlisted:
        body.append("\n" + phrase("chat_more", language, count=f"{more:,}"))
    middle = (notes, "\n".join(body).strip())
    return "\n\n".join(filter(None, (opening, *(middle if notes_first else reversed(middle)), *closing)))


def _opening(answer: Answer) -> str:
    """Without a plan's days, which follow in full, and its cautions, which follow those."""
    text = _DAY_SUMMARY.sub("", answer.text) if answer.itinerary else answer.text
    for caution in answer.cautions:
        text = text.replace(caution, "")
    return text


def _fitting(parts: Iterable[str], room: int) -> list[str]:
    fitting = []
    for part in parts:
        if (room := room - len(part.encode(errors="replace")) - 1) < 0:
            break
        fitting.append(part)
    return fitting


def _notes(answer: Answer, language: str) -> Iterator[str]:
    opening = _opening(answer)
    notes = [notice for notice in answer.notices if notice not in opening][:_NOTES_LISTED]
    unplaced = phrase("chat_unplaced", language)
    notes += [f"{unplaced} {each.name}: {each.reason}" for each in answer.unplaced[:_LEFT_OFF_LISTED]]
    if more := max(answer.counts.unplaced - _LEFT_OFF_LISTED, 0):
        notes.append(phrase("chat_more_unplaced", language, count=f"{more:,}"))
    return (f"- {plain(note, 500)}" for note in notes)


def _pin_list(pins: list[Pin], language: str) -> Iterator[str]:
    for pin in pins[:_PINS_LISTED]:
        where = phrase("chat_venue", language, venue=pin["venue"]) if pin["venue"] not in (None, pin["name"]) else ""
        hours = pin["hours"] and phrase("chat_hours", language, hours=pin["hours"])
        about = _sentences(language, _description(pin), pin["date_label"], where, hours, pin["price"])
        yield f"{pin['number']}. {_name(pin)} {about} {_footing(pin, language)}".replace("  ", " ")


def _timetable(answer: Answer, pins: list[Pin], language: str) -> Iterator[str]:
    for number, day in enumerate(answer.itinerary.days if answer.itinerary else (), 1):
        heading = (f"**{phrase('chat_day', language, number=number)}**", str(day.date or ""), plain(day.town, 100))
        yield f"\n{' · '.join(filter(None, heading))}\n"
        if day.free:
            yield f"{phrase('drawn_free_day', language)}\n"
        for line in day.lines([pin["name"] for pin in pins]):
            if line.number:
                pin = pins[line.number - 1]
                notes = (note for note in line.notes if note not in pin["doubts"])
                about = _sentences(language, _description(pin), _way(line.leg, language), *notes)
                yield f"{line.number}. {line.times} {_name(pin)} {about} {_footing(pin, language)}".replace("  ", " ")
            else:
                yield f"\n*{line.times} {plain(line.title, 200)}* {_sentences(language, *line.notes)}\n"


def _name(pin: Pin) -> str:
    local = f" ({plain(pin['local_name'], 100)})" if pin["local_name"] else ""
    return f"**{plain(pin['name'], 200)}**{local}:"


def _description(pin: Pin) -> str:
    text = (pin["description"] or "")[:400]
    return text if len(text) < 140 else _SENTENCE_END.split(text, maxsplit=1)[0]


def _way(leg: TimetableLeg | None, language: str) -> str:
    if leg is None:
        return ""
    label = phrase(f"drawn_{leg.mode}", language, minutes=max(1, round(leg.minutes)), distance=f"{leg.km:,.1f} km")
    label = phrase("drawn_estimated", language, leg=label) if leg.estimated else label
    return phrase("chat_way", language, leg=with_water(label, leg, language))


def _sentences(language: str, *parts: str | None) -> str:
    stop = "。" if language == "ja" else "."
    texts = (plain(part[:1].upper() + part[1:], 220) for part in parts if part and part.strip())
    return " ".join(text if text[-1] in ".。!?！？…" else text + stop for text in texts)


def _footing(pin: Pin, language: str) -> str:
    """Where it comes from, and how far it can be trusted."""
    sources = {evidence["source"]: evidence.get("url") for evidence in pin["evidence"][:3]}
    linked = (
        f"[{plain(title, 100)}]({_target(url)})" if url and len(url) < _LONGEST_LINK else plain(title, 100)
        for title, url in sources.items()
    )
    precision = phrase(f"precision_{pin['precision']}", language)
    is_rough = pin["precision"] not in _FINE and not pin["matched"].startswith(pin["name"])
    rough = f"{phrase('chat_rough', language, precision=precision)} " if is_rough else ""
    doubts = "".join(f" ⚠ {plain(doubt, 300)}" for doubt in pin["doubts"][:4])
    return f"{rough}{phrase('chat_source', language)} {', '.join(linked)}{doubts}"


def _pictures(answer: Answer, language: str) -> Iterator[str]:
    """By URL: front ends refuse a stream that carries the picture itself."""
    if picture := answer.links.get("map.png"):
        yield f"![{phrase('chat_map', language)}]({_target(picture)})"
        yield f"[{phrase('chat_open', language)}]({_target(answer.links['map.html'])})"
        return
    sketches = {sketch.url: sketch.caption for step in answer.steps for sketch in step.sketches if sketch.url}
    for url, caption in list(sketches.items())[-_SKETCHES_SHOWN:]:
        yield f"![{plain(caption, 200)}]({_target(url)})"


def _target(url: str) -> str:
    return quote(url, safe=":/?#@!&=+,;%", errors="replace")
