"""A turn's conclusion, as the answer that users see."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

from geoagent.domain import answer as out
from geoagent.domain.attempts import Attempt
from geoagent.domain.documents import SetAside
from geoagent.domain.errors import NotFoundError
from geoagent.domain.maps import Map
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.request import Rank
from geoagent.graphs.conclusions import Conclusion
from geoagent.graphs.file_readings import file_reading
from geoagent.graphs.next_steps import next_steps
from geoagent.graphs.readings import dropped_pins, options_for, reading_of
from geoagent.graphs.state import Work
from geoagent.planning.reply import reply_to
from geoagent.render.geojson import to_geojson
from geoagent.render.timetable import timetable_of
from geoagent.skills.context import Services
from geoagent.text.messages import Trait, phrase, say, with_trait

FIRST_PAGE = 500  # pins, and as many of each kind that was left off


def answer_for(work: Work, end: Conclusion, services: Services) -> out.Answer:
    task, best, language, back = end.task, end.best, end.task.request.language, end.memory.question_back
    drawn = end.outcome if isinstance(end.outcome, Map) else None
    faults = (finding.remark for finding in (best.findings if best else ()) if finding.pins)
    misgivings = tuple(_misgivings(work, end))
    notices = tuple(dict.fromkeys((*(best.notices if best else ()), *faults, *work.notices, *misgivings)))
    reading = reading_of(task, drawn, end.verdicts, services.geoparser)
    others = options_for(work.message.rivals, language, undoing=end.effect == "change" and bool(work.past))
    answer = out.Answer(
        id=work.turn.id,
        thread=work.turn.thread,
        question=work.turn.question or (task.request.title if work.turn.request else ""),
        status=_status(work, end, notices, misgivings),
        text=_text(work, end, notices, misgivings),
        reading=reading.model_copy(update={"others": others}),
        value=end.outcome.value if end.outcome else None,
        program=end.program or None,
        steps=[step for attempt in work.attempts for step in attempt.steps],
        attempts=[_summary(attempt, attempt is best, language) for attempt in work.attempts],
        notices=[say(notice, language) for notice in notices],
        cautions=[say(each, language) for each in with_trait(notices, Trait.CAUTION) if drawn and drawn.itinerary],
        files=_files(work, services, language),
        choices=options_for(back.choices if back else (), language),
        is_glance=end.is_glance,
        can_undo=end.can_undo,
        can_redo=end.can_redo,
        usage=work.usage,
    )
    steps = next_steps(
        answer := _with_the_map(answer, drawn, end),
        end.outcome,
        (*notices, back.remark) if back else notices,
        task.inputs,
        services,
    )
    return answer.model_copy(update={"next_steps": steps})


def _with_the_map(answer: out.Answer, drawn: Map | None, end: Conclusion) -> out.Answer:
    if drawn is None:
        return answer
    language, places = end.task.request.language, drawn.places
    totals = out.Totals(places=len(places.items), excluded=len(places.excluded), unplaced=len(places.unplaced))
    is_long = max(totals.places, totals.excluded, totals.unplaced) > FIRST_PAGE
    content = {
        "places": to_geojson(drawn, None if drawn.itinerary else FIRST_PAGE),  # a timetable names its pins by number
        "excluded": list(left_off(places.excluded[:FIRST_PAGE], language, "excluded")),
        "unplaced": list(left_off(places.unplaced[:FIRST_PAGE], language, "unplaced")),
        "totals": totals if is_long else None,
        "dropped": dropped_pins(end.task),
        "itinerary": timetable_of(drawn, language),
    }
    return answer.model_copy(update=content)


def _misgivings(work: Work, end: Conclusion) -> Iterator[Remark]:
    """Whatever keeps the answer from being the whole of what was asked."""
    request, language = end.task.request, end.task.request.language
    comma = phrase("comma", language)
    if request.unread:
        quoted = (phrase("quoted", language, words=span.text[:80]) for span in request.unread[:8])
        yield remark("words_unread", words=comma.join(quoted))
    if rivals := work.message.rivals:
        yield remark("read_otherwise", others=phrase("or", language).join(say(each.label, language) for each in rivals))
    if request.asked and end.best:
        yield from with_trait(end.best.notices, Trait.UNSETTLES_A_QUESTION)
    if end.best and end.task.kind == "find" and not any(e.by == "fame" and e.count for e in request.having(Rank)):
        yield from with_trait(end.best.notices, Trait.CUTS_THE_MATCHES)
    yield from (verdict.why for verdict in end.verdicts if verdict.state != "met" and verdict.why)


def _status(work: Work, end: Conclusion, notices: tuple[Remark, ...], misgivings: tuple[Remark, ...]) -> out.Status:
    outcome = end.outcome
    if end.memory.question_back:
        return "needs_input"
    if end.has_failed:
        return "failed"
    if outcome is None:
        return "empty" if work.needs_a_program else "needs_input"
    if not isinstance(outcome, Map):
        return "partial" if misgivings else "complete"
    gaps = with_trait(notices, Trait.LEAVES_A_GAP)
    if not (outcome.places.items or outcome.lines):
        return "needs_input" if with_trait(notices, Trait.ASKS_ABOUT_A_FILE) else "partial" if gaps else "empty"
    is_short = outcome.places.items and (outcome.places.unplaced or (outcome.itinerary and outcome.itinerary.gave_way))
    return "partial" if gaps or is_short or misgivings else "complete"


def _text(work: Work, end: Conclusion, notices: tuple[Remark, ...], misgivings: tuple[Remark, ...]) -> str:
    outcome, language = end.outcome, end.task.request.language
    if back := end.memory.question_back:
        return say(back.remark, language)
    if end.has_failed and end.best:
        return " ".join(say(finding.remark, language) for finding in end.best.findings)
    if outcome is None and work.needs_a_program:
        return phrase(_why_there_is_no_answer(work), language)
    parts = [say(each, language) for each in (*work.said, *end.changes)]
    if isinstance(outcome, Map) and end.best:
        parts.append(reply_to(end.task, outcome, notices, language))
    elif outcome and end.best and not isinstance(outcome, Map):
        parts.append(outcome.text)
    elif not parts:
        parts.append(phrase("glad_it_is_right" if outcome else "what_to_find", language))
    has_pins = isinstance(outcome, Map) and outcome.places.items
    of_this_turn = [each for each in misgivings if each not in {verdict.why for verdict in end.verdicts}]
    told = (say(each, language) for each in (misgivings if has_pins and end.effect != "aside" else of_this_turn))
    parts += [each for each in dict.fromkeys(told) if not any(each in part for part in parts)][:6]
    return ("" if language == "ja" else " ").join(parts).strip().replace(" \n", "\n")


def _why_there_is_no_answer(work: Work) -> str:
    if (problem := work.task.request.problem) is None:
        return "out_of_scope"
    if work.usage.model_calls:
        return "problem_unsolved"
    return "picture_needs_a_model" if problem.is_about_images else "problem_needs_a_model"


def _files(work: Work, services: Services, language: str) -> list[out.FileReading]:
    readings = []
    for file_id in dict.fromkeys(work.turn.inputs.files):
        with suppress(NotFoundError):  # deleted while the turn ran
            readings.append(file_reading(file_id, services.artifacts.documents(file_id), language))
    return readings


def left_off(items: Iterable[SetAside], language: str, part: Literal["excluded", "unplaced"]) -> Iterator[out.LeftOff]:
    return (
        out.LeftOff(
            name=item.name,
            reason=say(item.reason, language),
            source=item.source,
            id=item.id if item.id and (item.listing or part == "excluded") else None,
            local_name=item.local_name or None,
            source_id=item.source_id,
            columns=json.loads(item.columns or "{}"),
        )
        for item in items
    )


def _summary(attempt: Attempt, chosen: bool, language: str) -> out.AttemptSummary:
    draft = attempt.draft
    return out.AttemptSummary(
        number=attempt.number,
        parent=draft.parent,
        author=draft.author,
        thought=draft.thought,
        program=draft.program,
        findings=[say(finding.remark, language) for finding in attempt.findings],
        score=attempt.score,
        chosen=chosen,
    )
