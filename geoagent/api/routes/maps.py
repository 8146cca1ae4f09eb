"""Questions and their answers."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import chain
from typing import Annotated, Self

from fastapi import APIRouter, Header, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import StreamingResponse
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from geoagent.agent.long_answers import answer_pieces, items_of
from geoagent.agent.service.changes import Changes, changes_in_pieces
from geoagent.agent.turns import check_form, mapping_its_files
from geoagent.api.answer_lists import Cursor, Limit, Page, page_of
from geoagent.api.caller import Asking, Caller
from geoagent.api.problems import documented
from geoagent.api.submissions import (
    RUN_RESPONSES,
    AskedHandling,
    FirstPage,
    Handling,
    Id,
    Situated,
    answer_response,
    json_response,
    situate,
)
from geoagent.domain.answer import Answer
from geoagent.domain.edits import Edit
from geoagent.domain.errors import ConflictError
from geoagent.domain.request import Request
from geoagent.domain.turns import StrategyName, Turn
from geoagent.domain.validity import edits_from, request_from
from geoagent.ports.runs import Run
from geoagent.settings.locales import locale_in

router = APIRouter(prefix="/v1/maps", tags=["maps"], responses=documented(404))


Languages = Annotated[str, Header(include_in_schema=False)]


class MapQuestion(Situated):
    question: str = Field(
        "",
        min_length=0,  # a constraint makes pydantic refuse half of a surrogate pair
        description="Leave it out to map every place in `files` and `places`",
        examples=["August fireworks near Tokyo"],
    )
    request: Annotated[
        Request | None, BeforeValidator(lambda given: None if given is None else request_from(given))
    ] = Field(None, description="In place of a question: an answer's `reading.request`, as it came or edited")
    edits: Annotated[
        tuple[Edit, ...] | None, BeforeValidator(lambda given: None if given is None else edits_from(given))
    ] = Field(None, description="In place of a question: changes to the thread's request")
    base: Id | None = Field(None, description="The answer that this follows up on; 409 if the thread has moved on")
    locale: str | None = Field(None, max_length=40, description="Such as en-GB. By default, from Accept-Language")
    near: str | None = Field(None, max_length=200, description="Without a question: settles the files' namesakes")
    strategy: StrategyName | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        has_rows = self.files or self.places is not None
        if not (self.question.strip() or has_rows or self.request or self.edits or (self.here and self.thread)):
            raise ValueError('the question is empty. Ask one, such as "August fireworks near Tokyo", or give places')
        return self


class Refreshed(Answer):
    changes: Changes


def _submit(handling: Handling, body: MapQuestion, languages: str) -> Run:
    workspace = handling.caller.workspace
    turn = Turn(
        question=body.question if body.question.strip() else "",
        request=body.request,
        edits=body.edits or (),
        base=body.base or "",
        locale=locale_in(body.locale or languages),
        strategy=body.strategy or "program",
    )
    check_form(turn, has_thread=workspace.has_thread(body.thread and workspace.thread_for(body.thread)))
    turn = situate(workspace, turn, body)
    if turn.inputs.files and not (turn.question or turn.request or turn.edits):
        turn = mapping_its_files(workspace, turn, body.near)
    return handling.submit(turn, body.model_dump_json())


@router.post("", response_model=Answer, responses=RUN_RESPONSES | documented(409))
async def ask(body: MapQuestion, handling: AskedHandling, accept_language: Languages = "") -> Response:
    """Answer a question, or follow up on a thread."""
    return await handling.reply(await run_in_threadpool(_submit, handling, body, accept_language))


@router.get("", response_model=Answer | Page, responses=RUN_RESPONSES)
async def ask_or_list(
    handling: AskedHandling,
    q: Annotated[str | None, Query(description="A question")] = None,
    today: date | None = None,
    here: Annotated[str | None, Query(description="LAT,LON")] = None,
    thread: str | None = None,
    strategy: StrategyName | None = None,
    limit: Limit = 50,
    cursor: Cursor = "",
    accept_language: Languages = "",
) -> Response:
    """With `q`, answer that question. Without, list the answers, newest first."""
    if q is None:
        page = await run_in_threadpool(handling.caller.workspace.answers.page, limit, cursor, thread)
        return json_response(page_of(handling.caller, page))
    try:
        given = {"question": q, "today": today, "here": here, "thread": thread, "strategy": strategy}
        body = MapQuestion.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError([each | {"loc": ("query", *each["loc"])} for each in error.errors()]) from None
    return await ask(body, handling, accept_language)


@router.get("/{id}", response_model=Answer)
def get_map(id: str, caller: Asking, first_page: FirstPage = False) -> Response:
    """The answer. Its status is `running` until it ends."""
    record = caller.workspace.record(id)
    return json_response(caller.linked(record)) if first_page else answer_response(caller, record)


@router.delete("/{id}", status_code=204)
def delete_map(id: str, caller: Asking) -> None:
    """Delete the answer with its drawings, links and attachments, stopping it if it runs."""
    caller.service.delete(caller.tenant, id)


@router.delete("/{id}/links", status_code=204)
def end_links(id: str, caller: Asking) -> None:
    """End every keyless link to the answer. It stays, and has new links when you next get it."""
    caller.service.tokens.end(caller.tenant, id)


@router.post("/{id}/cancel", response_model=Answer)
def cancel(id: str, caller: Asking) -> Response:
    """End a running answer as `failed`. One that has ended is returned as it is."""
    return answer_response(caller, caller.service.cancel(caller.tenant, id))


@router.post("/{id}/refresh", response_model=Refreshed, responses=RUN_RESPONSES | documented(409))
async def refresh(id: str, handling: AskedHandling) -> Response:
    """Run the answer's program again. The new answer comes with what was added, removed, moved or rescheduled."""
    caller = handling.caller
    run = await run_in_threadpool(caller.service.refresh, caller.tenant, id, key=handling.key)
    ended = await handling.wait(run, changes=f"{caller.base_url}/v1/maps/{run.id}/changes?since={id}")
    if isinstance(ended, Response):
        return ended
    found = await run_in_threadpool(_changes, caller, id, run.id)
    linked = replace(ended, answer=await run_in_threadpool(caller.linked, ended))
    pieces = answer_pieces(caller.workspace.artifacts, linked, changes=found)
    return StreamingResponse(pieces, media_type="application/json")


@router.get("/{id}/changes", response_model=Changes, responses=documented(409))
def changes(id: str, since: Annotated[str, Query(description="An earlier answer's id")], caller: Asking) -> Response:
    """How this answer's pins differ from those of another."""
    return StreamingResponse(_changes(caller, since, id), media_type="application/json")


def _changes(caller: Caller, *answer_ids: str) -> Iterator[bytes]:
    """The answers are compared here, so that whatever fails does so before the first byte."""
    records = [caller.workspace.record(each) for each in answer_ids]
    for answer in (record.answer for record in records):
        if answer.status in ("running", "failed"):
            raise ConflictError(f"{answer.id} has no pins to compare: its status is {answer.status}. {answer.text}")
    pieces = changes_in_pieces(*(partial(items_of, caller.workspace.artifacts, each, "places") for each in records))
    return chain([next(pieces)], pieces)
