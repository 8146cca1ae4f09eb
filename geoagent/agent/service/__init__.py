"""The agent as a service: runs that are accepted now, and finish exactly once on whichever worker lives."""

from collections.abc import Callable
from datetime import UTC, datetime

from geoagent.adapters.workflows import DbosWorkflows
from geoagent.agent import erasure
from geoagent.agent.engine import Engine, Progress
from geoagent.agent.pastes import with_pasted_list
from geoagent.agent.records import Record
from geoagent.agent.service.links import Tokens, sign
from geoagent.agent.service.upkeep import Upkeep
from geoagent.agent.service.worker import RunOrder, Worker
from geoagent.agent.workspace import DEFAULT_TENANT, Workspace
from geoagent.domain.answer import Answer
from geoagent.domain.codec import decode, encode
from geoagent.domain.errors import BusyError, ConflictError, InputError, NotFoundError
from geoagent.domain.ids import content_id
from geoagent.domain.inputs import Inputs
from geoagent.domain.turns import Turn
from geoagent.ports.runs import Run, RunEvent
from geoagent.settings.service import ServiceSettings


class Service:
    """Every method may block on the database. A process runs one service at a time."""

    def __init__(self, settings: ServiceSettings, progress: Progress | None = None) -> None:
        self.settings = settings
        self.engine = Engine(settings, progress)
        self.runs = self.engine.storage.runs()
        self._secret = self.runs.secret()
        self._tenants = tuple(dict.fromkeys(settings.tenants_by_key().values())) or (DEFAULT_TENANT,)
        self._workspaces: dict[str, Workspace] = {}
        self._workflows = DbosWorkflows(settings.home, settings.postgres_url, settings.concurrency)
        self._worker = Worker(self.runs, self._workflows, self.workspace)
        self._upkeep = Upkeep(self.engine.storage, self._workflows, settings, self.workspace)
        self.tokens = Tokens(self.engine.storage.links(), self._secret, self._tenants)
        self.watchers = self._worker.watchers

    def load(self) -> None:
        """Open the indexes and compile the graph, so that no run pays for it."""
        workspace = self.workspace(self._tenants[0])
        _ = workspace.services, workspace.graph, len(self.engine.skills)

    def start(self, on_ended: Callable[[str, float], None] = lambda status, seconds: None) -> None:
        self.load()
        self._worker.on_ended = on_ended
        self.runs.beat(self._workflows.worker)
        self._workflows.start(self._worker.work)
        self._upkeep.start()

    def stop(self) -> None:
        """Runs that outlast the grace are left to the next worker."""
        self._upkeep.stop_tending()
        self._workflows.stop(self.settings.shutdown_grace_s)
        self._worker.stop()
        self._upkeep.stop()
        self.engine.close()

    def check_ready(self) -> None:
        """Raise OutageError unless a run could be stored now."""
        self.engine.storage.check_room()
        self.runs.beat(self._workflows.worker)

    def workspace(self, tenant: str) -> Workspace:
        return self._workspaces.get(tenant) or self._workspaces.setdefault(tenant, Workspace(self.engine, tenant))

    def submit(self, tenant: str, turn: Turn, *, key: str = "", request: str = "", fresh: bool = False) -> Run:
        """Accept a turn, which is then sure to be answered.

        With an idempotency `key`, the same `request` (any text that describes it) gets the same run again.
        """
        workspace, fingerprint = self.workspace(tenant), content_id("request", request)
        signed_key = key and f"map_{sign(self._secret, 'idempotency', tenant, key)}"
        with workspace.receiving(turn.id):
            run = self._repeated(tenant, signed_key, fingerprint) or self._accept(
                workspace, RunOrder(turn=with_pasted_list(workspace, turn), fresh=fresh), signed_key, fingerprint
            )
        if run.id != turn.id:
            workspace.artifacts.blobs.disown(turn.id)
        return run

    def _accept(self, workspace: Workspace, order: RunOrder, key: str, fingerprint: str) -> Run:
        tenant, turn = workspace.tenant, order.turn
        if self.runs.count_unended().get(tenant, 0) >= self.settings.max_queue:
            raise BusyError(f"You have {self.settings.max_queue:,} unfinished runs, the limit. Let some of them end.")
        workspace.admit(turn)
        run = Run(
            tenant=tenant,
            id=turn.id,
            thread=turn.thread,
            request=encode(order),
            key=key,
            accepted=datetime.now(UTC),
            fingerprint=fingerprint,
        )
        running = Answer(id=turn.id, thread=turn.thread, question=turn.question, status="running")
        if not self.runs.accept(run, turn.question, encode(Record(answer=running))):
            return self._repeated(tenant, key, fingerprint) or run
        self._worker.queue_next(tenant, turn.thread)
        return run

    def refresh(self, tenant: str, answer_id: str, *, key: str = "") -> Run:
        """Run an answer's program again, in a thread of its own and with no step reused."""
        answer = self.workspace(tenant).record(answer_id).answer
        if answer.program is None:
            raise ConflictError(f"This answer's status is {answer.status}, and it has no program to run again.")
        first = self.runs.get(tenant, answer_id)
        inputs = decode(RunOrder, first.request).turn.inputs if first else Inputs()
        turn = Turn(question=answer.question, program=answer.program, inputs=inputs)
        return self.submit(tenant, turn, key=key, request=f"refresh {answer_id}", fresh=True)

    def progress(self, tenant: str, run_id: str, after: int | None = None) -> tuple[bool, tuple[RunEvent, ...]]:
        """Whether the run has ended, and its events after that number. An ended run gains no more."""
        run = self.runs.get(tenant, run_id)
        return run is None or run.ended, () if after is None else self.runs.events(tenant, run_id, after)

    def cancel(self, tenant: str, run_id: str) -> Record:
        """It ends as failed at once, unless it has ended. Its slot is free a moment later."""
        workspace = self.workspace(tenant)
        if (answer := workspace.record(run_id).answer).status == "running":
            self._worker.fail(workspace, answer, "The run was cancelled.")
            self._worker.end(tenant, run_id, answer.thread, "cancelled", 0.0)
        return workspace.record(run_id)

    def delete(self, tenant: str, answer_id: str) -> None:
        workspace = self.workspace(tenant)
        stored = workspace.answers.get(answer_id)
        if stored is None:
            erasure.finish_erasures(workspace)  # the caller may be asking again because its delete was cut short
            raise NotFoundError(f"There is no map {answer_id[:60]!r}.")
        erasure.delete_answer(workspace, answer_id)
        self.watchers.tell(answer_id)
        self._worker.queue_next(tenant, stored.thread)

    def delete_thread(self, tenant: str, thread: str) -> None:
        workspace = self.workspace(tenant)
        deleted = erasure.delete_threads(workspace, [thread])
        if not deleted:
            raise NotFoundError(f"There is no thread {thread[:60]!r}.")
        for answer_id in deleted:
            self.watchers.tell(answer_id)

    def _repeated(self, tenant: str, key: str, fingerprint: str) -> Run | None:
        run = self.runs.under_key(tenant, key) if key else None
        if run and run.fingerprint != fingerprint:
            raise InputError("This Idempotency-Key was used for a different request. Give each request its own.")
        return run
