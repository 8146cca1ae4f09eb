"""Over standard streams a turn runs in this process. Over HTTP it is a durable run of the caller's tenant."""

import json
from functools import partial
from typing import Any

from anyio import from_thread, to_thread
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.routing import BaseRoute

from geoagent.agent.pastes import with_pasted_list
from geoagent.agent.workspace import Workspace
from geoagent.api.caller import Caller, caller_of
from geoagent.api.mcp.tools import Say, Session, build_server
from geoagent.domain.answer import Answer
from geoagent.domain.attempts import Step, StepStart
from geoagent.domain.errors import InputError
from geoagent.domain.turns import Turn


def over_stdio(workspace: Workspace) -> MCPServer:
    async def take(turn: Turn, say: Say) -> Answer:
        async def report(step: Step | StepStart) -> None:
            await say(step.result if isinstance(step, Step) else step.thought)

        def tell(step: Step | StepStart) -> None:
            from_thread.run(report, step)

        def take_it() -> Answer:
            with workspace.receiving(turn.id):
                whole = with_pasted_list(workspace, turn)
                return workspace.take_turn(whole, tell, on_start=tell, resumable=False).answer

        return await to_thread.run_sync(take_it)

    return build_server(lambda _: Session(workspace, take))


def over_http(max_body_mb: float) -> tuple[MCPServer, list[BaseRoute]]:
    """The server, whose session manager must run for as long as the application does, and its route."""
    server = build_server(_session_of_request)
    # The application's guard has already checked Host and Origin, by the operator's settings.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    limit = int(max_body_mb * 2**20)
    app = server.streamable_http_app(stateless_http=True, transport_security=unchecked, max_request_body_size=limit)
    return server, app.routes


def _session_of_request(ctx: Any) -> Session:
    caller = caller_of(ctx.request_context.request)
    return Session(caller.workspace, partial(_take_durably, caller))


async def _take_durably(caller: Caller, turn: Turn, say: Say) -> Answer:
    run = await to_thread.run_sync(caller.service.submit, caller.tenant, turn)
    async for event in caller.follow(run.id):
        if event.kind in ("start", "step"):
            await say(json.loads(event.data)["result" if event.kind == "step" else "thought"])
    if (record := await caller.ended(run.id)).fault in ("input", "conflict"):
        raise InputError(record.answer.text)
    return await to_thread.run_sync(caller.linked, record)
