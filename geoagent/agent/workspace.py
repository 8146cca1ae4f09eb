"""One tenant's threads, answers, files and library, and the way to take a turn."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geoagent.adapters.street_map import LibraryStreets
from geoagent.agent.engine import Engine
from geoagent.agent.limits import check_attachments, check_question
from geoagent.agent.long_answers import whole_answer
from geoagent.agent.records import Record
from geoagent.domain.answer import Answer
from geoagent.domain.attempts import Step, StepStart
from geoagent.domain.codec import decode, encode
from geoagent.domain.errors import CancelledError, ConflictError, InputError, NotFoundError
from geoagent.domain.ids import content_id, is_random_id
from geoagent.domain.maps import Map
from geoagent.domain.recent import Recent
from geoagent.domain.turns import Turn
from geoagent.geoparse.geoparser import Geoparser
from geoagent.graphs.meter import Meter
from geoagent.graphs.run import Attend, Run
from geoagent.graphs.state import State, earlier_in
from geoagent.ports.storage import INPUT_ID, Library, StoredAnswer, owned_by
from geoagent.program.checker import check
from geoagent.skills.artifacts import Artifacts, keeping_in_hand
from geoagent.skills.context import Services

if TYPE_CHECKING:
    from geoagent.graphs.graph import Graph

DEFAULT_TENANT = "default"
THREAD_NAME = re.compile(r"\w[\w.:@-]{0,99}")
_MAX_GRAPH_STEPS = 1000


class Workspace:
    def __init__(self, engine: Engine, tenant: str = DEFAULT_TENANT) -> None:
        self.engine = engine
        self.tenant = tenant
        self.artifacts = Artifacts(engine.storage.blobs(tenant), engine.cache)
        self.answers = engine.storage.answers(tenant)
        self._services: Recent[Services] = Recent(1)
        self._geoparsers: Recent[Geoparser] = Recent(1)

    @cached_property
    def library(self) -> Library:
        return self.engine.storage.library(self.tenant, self.engine.gazetteer)

    @cached_property
    def streets(self) -> LibraryStreets:
        return LibraryStreets(self.library, self.engine.settings.cache / "street_maps" / self._own_name)

    @property
    def _own_name(self) -> str:
        """Several homes may share one cache."""
        return content_id("of", str(self.engine.settings.home.resolve()), self.tenant)

    @property
    def services(self) -> Services:
        return self._services_for(self._library_state())

    @property
    def geoparser(self) -> Geoparser:
        """That of `services`, found without reading the consent, on which it does not depend."""
        return self._geoparsers.get(self.library.shelved(), lambda: self.services.geoparser)

    @cached_property
    def graph(self) -> "Graph":
        from geoagent.graphs.graph import build_graph

        with self.engine.lock:
            return build_graph(self.engine.storage.checkpointer(), self.new_run)

    @contextmanager
    def receiving(self, owner: str) -> Iterator[None]:
        """What is stored meanwhile belongs to `owner`, the id of a turn. If the turn is refused, it is deleted."""
        try:
            with owned_by(owner), keeping_in_hand():
                yield
        except Exception:
            if not self.answers.has(owner):
                self.artifacts.blobs.disown(owner)
            raise

    def admit(self, turn: Turn) -> None:
        """Refuse a turn that is over a limit or cannot run, or else make it an owner of the inputs that it names."""
        check_question(turn.question)
        check_attachments(len(turn.inputs.files), len(turn.inputs.images))
        if turn.program is not None:
            check(turn.program, self.engine.skills)
        if turn.base or turn.edits:
            self._check_against_its_thread(turn)
        self.artifacts.blobs.claim(turn.id, INPUT_ID.findall(encode(turn)))

    def _check_against_its_thread(self, turn: Turn) -> None:
        """So that a refused turn leaves nothing. Behind an unfinished turn, only the graph can tell."""
        from geoagent.graphs import version_1
        from geoagent.graphs.client_edits import edits_on
        from geoagent.graphs.threads import Thread

        if self.answers.has(turn.id):
            return
        for latest in self.answers.page(1, thread=turn.thread).items:
            if latest.status == "running" and turn.base not in ("", latest.id):
                raise ConflictError(f"The thread has moved on from {turn.base[:60]}: {latest.id} is being answered.")
            if latest.status == "running":
                return
        state = self.state_of(turn.thread)
        edits_on(Thread(earlier_in(state | version_1.migrated(state, self.services)), self.artifacts), turn)

    def take_turn(
        self,
        turn: Turn,
        on_step: Callable[[Step], None] | None = None,
        fresh: bool = False,
        attend: Attend | None = None,
        on_start: Callable[[StepStart], None] | None = None,
        resumable: bool = True,
    ) -> Record:
        """Called again with the same turn after a crash, it goes on from the last checkpoint.

        A turn whose id would die with the process is not `resumable`, and is checkpointed only as it ends.
        `on_step` and `on_start` may raise to stop the run. With `fresh`, no step of an earlier turn is reused.
        """
        finished: list[Record] = []
        last_deletion = self.engine.storage.erasures().latest(self.tenant)  # a step may have rested on what went
        library_state = self._library_state()
        steps_key = self.artifacts, turn.thread, library_state, last_deletion
        performed = {} if fresh else dict(self.engine.cache.find(steps_key) or {})
        run = self.new_run(on_step, finished.append, library_state)
        run = replace(run, performed=performed, attend=attend or run.attend, on_start=on_start or run.on_start)
        with self.receiving(turn.id), self.engine.storage.thread_lock(self.tenant, turn.thread):
            if self.engine.storage.erasures().has(self.tenant, turn.id):
                raise CancelledError("The run was deleted.")
            self.admit(turn)
            state = self.state_of(turn.thread)
            begun = state.get("work") and state.get("turn") == encode(turn)
            if not begun and (record := self._record(turn.id)) and record.answer.status != "running":
                self._settle(turn, state)
                return record
            start: Any = None if begun else {"turn": encode(turn)}
            try:
                config = self.config_of(turn.thread)
                ended: Any = self.graph.invoke(start, config, context=run, durability="sync" if resumable else "exit")
            except InputError:
                self._drop_unanswered(turn)
                raise
            finally:
                run.meter.close()
            self._settle(turn, ended)
        has_failed = any(notice.code == "service_failed" for step in run.performed.values() for notice in step.notices)
        if not fresh:
            self.engine.cache.put(steps_key, {} if has_failed else run.performed)
        return finished[0] if finished else self.record(turn.id)  # it was stored just before a crash

    def answer_to(self, turn: Turn) -> Answer:
        """Take the turn, and give its whole answer."""
        return whole_answer(self.artifacts, self.take_turn(turn, resumable=False))

    def _settle(self, turn: Turn, state: State) -> None:
        """An answer also owns the inputs that it took over from earlier turns, which may be deleted before it."""
        if state.get("answer") == turn.id:
            self.artifacts.blobs.claim(turn.id, INPUT_ID.findall(state["earlier"][-1]))
        self.engine.storage.prune_checkpoints(self.graph_thread(turn.thread))

    def _drop_unanswered(self, turn: Turn) -> None:
        if self.has_thread(turn.thread):
            self.graph.update_state(self.config_of(turn.thread), {"turn": "", "work": ""}, as_node="answer")
            self.engine.storage.prune_checkpoints(self.graph_thread(turn.thread))
        else:
            self.engine.storage.delete_checkpoints(self.graph_thread(turn.thread))

    def state_of(self, thread: str) -> State:
        saved = self.engine.storage.checkpointer().get(self.config_of(thread))
        state: State = saved["channel_values"] if saved else {}
        return state

    def config_of(self, thread: str) -> Any:
        """No two nodes run side by side, so LangGraph need start only one thread, for its checkpoints."""
        limits = {"recursion_limit": _MAX_GRAPH_STEPS, "max_concurrency": 1}
        return {"configurable": {"thread_id": self.graph_thread(thread)}, **limits}

    def forget(self) -> None:
        """Drop what is held in memory of the tenant's files and maps."""
        self.artifacts.forget()

    def new_run(
        self,
        on_step: Callable[[Step], None] | None = None,
        on_answer: Callable[[Record], None] | None = None,
        library_state: str = "",
    ) -> Run:
        def keep_answer(answer: Answer, outcome: str | None) -> None:
            is_map = outcome is not None and isinstance(self.artifacts.outcome(outcome), Map)
            sketches = (sketch.id for step in answer.steps for sketch in step.sketches if step.reused)
            self.artifacts.blobs.claim(answer.id, (*sketches, *INPUT_ID.findall(answer.program or "")))
            self.keep(record := Record(answer=answer, outcome=outcome, is_map=is_map))
            if on_answer:
                on_answer(record)

        meter = Meter(self.engine.settings.budget)
        return Run(
            services=meter.over(self._services_for(library_state or self._library_state())),
            skills=self.engine.skills,
            meter=meter,
            keep_answer=keep_answer,
            on_step=on_step or (lambda step: None),
        )

    def graph_thread(self, thread: str) -> str:
        return f"{self.tenant}/{thread}"

    def thread_for(self, thread: str) -> str:
        """A name of the caller's own starts a thread when it is first used. An id that we gave must still exist."""
        if is_random_id(thread, "thread"):
            return self.require_thread(thread)
        if not THREAD_NAME.fullmatch(thread):
            raise InputError("thread: A name has up to 100 letters, digits and _ - . : @, and begins with no sign.")
        return thread

    def has_thread(self, thread: str | None) -> bool:
        return bool(thread and self.answers.page(1, thread=thread).items)

    def require_thread(self, thread: str) -> str:
        if not self.has_thread(thread):
            raise NotFoundError(f"There is no thread {thread[:60]!r}. Leave it out to start a new one.")
        return thread

    def keep(self, record: Record) -> None:
        answer = record.answer
        self.answers.put(
            StoredAnswer(
                id=answer.id,
                thread=answer.thread,
                question=answer.question,
                status=answer.status,
                created=datetime.now(UTC),
                body=encode(record),
            )
        )

    def record(self, answer_id: str) -> Record:
        if record := self._record(answer_id):
            return record
        raise _no_such_map(answer_id)

    def require_answer(self, answer_id: str) -> None:
        if not self.answers.has(answer_id):
            raise _no_such_map(answer_id)

    def _record(self, answer_id: str) -> Record | None:
        stored = self.answers.get(answer_id)
        return decode(Record, stored.body) if stored else None

    def _library_state(self) -> str:
        """What is remembered about names and steps holds only while the library and the consent stay as they are."""
        shelved = (each.name + each.fingerprint for each in self.library.shelved())
        return content_id("library", self.engine.online.contact, *shelved)

    def _services_for(self, library_state: str) -> Services:
        with self.engine.lock:
            return self._services.get(library_state, self._new_services)

    def _new_services(self) -> Services:
        self.streets.forget_removed()
        return replace(self.engine.services(self.tenant, self.library, self.artifacts), streets=self.streets)


def _no_such_map(answer_id: str) -> NotFoundError:
    return NotFoundError(f"There is no map {answer_id[:60]!r}.")
