"""The one state machine that every question, program and follow-up runs on."""

from collections.abc import Callable
from copy import copy
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from geoagent.domain.attempts import StepStart
from geoagent.domain.codec import decode
from geoagent.domain.turns import Turn
from geoagent.graphs import nodes
from geoagent.graphs.run import Run
from geoagent.graphs.state import State, work_in
from geoagent.ports.storage import owned_by

Graph = CompiledStateGraph[State, Any, State, State]
_NODES = (nodes.read, nodes.plan, nodes.execute, nodes.sketch, nodes.inspect, nodes.answer)
_MAY_WAIT_FOR_THE_MODEL: dict[object, str] = {
    nodes.read: "Read the message.",
    nodes.plan: "Decide what to do next.",
    nodes.inspect: "Check the result against the question.",
}


def build_graph(checkpointer: BaseCheckpointSaver[Any] | None, default_run: Callable[[], Run]) -> Graph:
    """A caller passes its Run as the context; `default_run` serves those who cannot, such as LangGraph's tools."""

    def node_for(work: Callable[[State, Run], State]) -> Any:
        def node(state: State, runtime: Runtime[Any]) -> State:
            run = runtime.context if isinstance(runtime.context, Run) else default_run()
            if run.services.model and (thought := _MAY_WAIT_FOR_THE_MODEL.get(work)):
                run.on_start(StepStart(thought=thought, action=work.__name__))
            with owned_by(decode(Turn, state["turn"]).id):
                return run.attend(lambda: work(state, run))

        return node

    graph: StateGraph[State, Any, State, State] = StateGraph(State)
    for work in _NODES:
        graph.add_node(work.__name__, node_for(work))
    graph.add_edge(START, "read")
    graph.add_edge("read", "plan")
    graph.add_conditional_edges("plan", _after_planning)
    graph.add_edge("execute", "sketch")
    graph.add_edge("sketch", "inspect")
    graph.add_edge("inspect", "plan")
    graph.add_edge("answer", END)
    return graph.compile(checkpointer=checkpointer and _writing_once(checkpointer), name="geoagent")


def _writing_once(checkpointer: BaseCheckpointSaver[Any]) -> BaseCheckpointSaver[Any]:
    """LangGraph stores a node's result by itself, in case one that runs beside it fails, and again in the checkpoint.

    No two of our nodes run side by side.
    """
    saver = copy(checkpointer)
    vars(saver)["put_writes"] = lambda *arguments, **options: None
    return saver


def _after_planning(state: State) -> Literal["execute", "inspect", "answer"]:
    work = work_in(state)
    return "execute" if work.drafts else "inspect" if work.look_at else "answer"
