"""Warm offline questions to GeoJSON, against a LangGraph of as many empty nodes on the same checkpointer.

python -m benchmarks.questions [--resumable]

No question comes twice and each has a thread of its own, so no step's result is used again.
With `--resumable` it is checkpointed after each node, as on a server and as the empty graph always is.
"""

import itertools
import json
import sys
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph

from benchmarks.timing import cpu_seconds
from geoagent import GeoAgent
from geoagent.adapters.storage import open_storage
from geoagent.domain.ids import random_id
from geoagent.graphs.state import State

TARGET = 3
NODES = ("read", "plan", "execute", "sketch", "inspect", "plan again", "answer")  # those that a question passes
WARMING = ("Osaka", "London", "Nagoya")
TOWNS = (
    *("Tokyo", "Kyoto", "Yokohama", "Sendai", "Kobe", "Nara", "Fukuoka", "Hiroshima", "Niigata", "Nagano"),
    *("Paris", "Rome", "Berlin", "Barcelona", "New York", "Seoul", "Sydney", "Vienna", "Prague", "Bangkok"),
)
ASKING = (
    "August fireworks near {}",
    "museums in {}",
    "festivals within 100 km of {} in July",
    "Where is {}",
    "how far is {} from Sapporo",
)


def empty_graph(checkpointer: Any) -> Callable[[], object]:
    graph = StateGraph(State)
    for name in NODES:
        graph.add_node(name, lambda _: {"work": ""})
    for before, after in itertools.pairwise((START, *NODES, END)):
        graph.add_edge(before, after)
    compiled = graph.compile(checkpointer=checkpointer)
    return lambda: compiled.invoke({"turn": ""}, {"configurable": {"thread_id": uuid.uuid4().hex}}, durability="sync")


def main(resumable: bool) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        GeoAgent(home=home, offline=True, model="") as agent,
        closing(open_storage(Path(home))) as storage,
    ):

        def ask(question: str) -> str:
            asked = {"question": question, "today": "2026-06-10"}
            answer = agent._start(random_id("map"), asked).answer() if resumable else agent.ask(**asked)
            return json.dumps(answer.places)

        peer = empty_graph(storage.checkpointer())
        for town, asking in itertools.product(WARMING, ASKING):
            ask(asking.format(town))
            peer()
        ours, theirs = defaultdict(float), defaultdict(float)
        for town, asking in itertools.product(TOWNS, ASKING):
            ours[asking] += cpu_seconds(partial(ask, asking.format(town)))
            theirs[asking] += cpu_seconds(peer)
    for asking in ASKING:
        print(f"{asking:42}{1000 * ours[asking] / len(TOWNS):7.1f} ms{ours[asking] / theirs[asking]:6.1f} times")
    total, peer_total, count = sum(ours.values()), sum(theirs.values()), len(TOWNS) * len(ASKING)
    print(f"{count} questions: {1000 * total / count:.1f} ms each, the empty graph {1000 * peer_total / count:.1f} ms")
    print(f"{total / peer_total:.1f} times (target: at most {TARGET})")


if __name__ == "__main__":
    main("--resumable" in sys.argv)
