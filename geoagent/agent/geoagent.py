"""The Python API."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from functools import wraps
from os import PathLike, fspath
from typing import IO, TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypedDict, Unpack, get_args

from geoagent.agent import drawings, intake
from geoagent.agent.engine import Engine
from geoagent.agent.long_answers import whole_answer
from geoagent.agent.pastes import with_pasted_list
from geoagent.agent.running_turn import RunningTurn, Tell
from geoagent.agent.turns import check_form, mapping_its_files
from geoagent.agent.workspace import Workspace
from geoagent.domain.answer import Answer
from geoagent.domain.attempts import Step, StepStart
from geoagent.domain.errors import InputError
from geoagent.domain.ids import random_id
from geoagent.domain.inputs import Inputs
from geoagent.domain.request import Request
from geoagent.domain.turns import StrategyName, Turn
from geoagent.domain.validity import edits_from, request_from
from geoagent.formats.options import ReadOptions
from geoagent.ports.plugin import Geocoder, Plugin, Source
from geoagent.ports.storage import OWNER
from geoagent.settings import load_settings
from geoagent.settings.locales import locale_in

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool
    from langgraph.graph.state import CompiledStateGraph

PathOrUrl = str | PathLike[str]
Files = PathOrUrl | IO[Any] | Iterable[PathOrUrl | IO[Any]]
P = ParamSpec("P")


class AskOptions(TypedDict, total=False):
    files: Files
    places: Any
    images: Files
    today: date | str | None
    here: tuple[float, float] | None
    thread: str | None
    request: Request | Mapping[str, Any] | None
    edits: Iterable[Any] | None
    base: str | None
    locale: str
    strategy: StrategyName
    read_options: Mapping[str, Any] | None


def _as_one_turn(method: Callable[Concatenate["GeoAgent", P], Answer]) -> Callable[Concatenate["GeoAgent", P], Answer]:
    """Whatever the method stores belongs to the answer that it gives, whose id is in OWNER."""

    @wraps(method)
    def receiving(agent: "GeoAgent", /, *arguments: P.args, **options: P.kwargs) -> Answer:
        with agent._workspace.receiving(agent._turn_id or random_id("map")):
            return method(agent, *arguments, **options)

    return receiving


class GeoAgent:
    """Answers questions with maps. One instance may be used from many threads.

    Settings come from the environment; keyword arguments override them: `GeoAgent(offline=True, home="data")`.
    A file is a path, a URL or an open file. `places` is a list of dicts, a data frame, or anything with
    `__geo_interface__`. `read_options` may hold `encoding`, `columns` (field to header), `date_order`, `sheet`
    and `crs`. `skills`, `sources` and `geocoders` are used beside ours and those of the installed plugins.
    """

    def __init__(
        self,
        *,
        skills: Iterable[Callable[..., Any]] = (),
        sources: Iterable[Source] = (),
        geocoders: Iterable[Geocoder] = (),
        **settings: Any,
    ) -> None:
        given = Plugin("yours", tuple(skills), tuple(sources), tuple(geocoders))
        plugins = [given] if given.skills or given.sources or given.geocoders else []
        self._workspace = Workspace(Engine(load_settings(**settings), given=plugins))
        self._on_step: Callable[[Step], None] | None = None
        self._on_start: Callable[[StepStart], None] | None = None
        self._turn_id = ""
        self._gives_first_pages = False

    @_as_one_turn
    def ask(
        self,
        question: str = "",
        *,
        files: Files = (),
        places: Any = None,
        images: Files = (),
        today: date | str | None = None,
        here: tuple[float, float] | None = None,
        thread: str | None = None,
        request: Request | Mapping[str, Any] | None = None,
        edits: Iterable[Any] | None = None,
        base: str | None = None,
        locale: str = "",
        strategy: StrategyName = "program",
        read_options: Mapping[str, Any] | None = None,
    ) -> Answer:
        """Answer a question, or follow up on `thread`. `here` is (lat, lon). Given files are all that is searched.

        In place of a question, give a `request`, `edits`, or on a thread only a new `here`.
        """
        if strategy not in get_args(StrategyName):
            raise InputError(f"There is no strategy {strategy!r}. Choose from {', '.join(get_args(StrategyName))}.")
        turn = Turn(
            question=question,
            request=None if request is None else request_from(request),
            edits=() if edits is None else edits_from(edits),
            base=base or "",
            locale=locale_in(locale),
            strategy=strategy,
        )
        check_form(turn, has_thread=self._workspace.has_thread(thread and self._workspace.thread_for(thread)))
        turn = replace(turn, inputs=self._inputs(files, images, here, read_options, places))
        if places is not None and not (question.strip() or turn.request or turn.edits):
            turn = mapping_its_files(self._workspace, turn)
        return self._take(with_pasted_list(self._workspace, turn, _read_options(read_options or {})), today, thread)

    async def aask(self, question: str = "", **options: Unpack[AskOptions]) -> Answer:
        """`ask` for async code. Cancelled, it stops at its next step."""
        from anyio import to_thread

        turn = self._start(random_id("map"), {"question": question, **options})
        try:
            return await to_thread.run_sync(turn.answer, abandon_on_cancel=True)
        finally:
            turn.stop()

    def stream(self, question: str = "", **options: Unpack[AskOptions]) -> Generator[StepStart | Step | Answer]:
        """Each step of `ask` as it starts and as it ends, and then the answer. Closed, it stops at its next step."""
        turn = self._start(random_id("map"), {"question": question, **options})
        try:
            yield from turn
        finally:
            turn.stop()

    def as_graph(self) -> "CompiledStateGraph[Any, Any, Any, Any]":
        """A LangGraph from the arguments of `ask`, as JSON, to `{"reply": the answer}`. It streams each step."""
        from geoagent.agent.subgraph import subgraph

        return subgraph(self._start)

    def as_tool(self, **fixed: Unpack[AskOptions]) -> "BaseTool":
        """A LangChain tool. The model gives the question, and `fixed` any other argument of `ask`."""
        from geoagent.agent.subgraph import tool

        return tool(lambda arguments: self._start(random_id("map"), {**arguments, **fixed}).answer())

    @_as_one_turn
    def map(
        self,
        files: Files = (),
        near: str | None = None,
        *,
        places: Any = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> Answer:
        """Map every place in the files and in `places`. `near` settles namesakes, and excludes nothing."""
        inputs = self._inputs(files, (), None, read_options, places)
        if not inputs.files:
            raise InputError("There is nothing to map. Name at least one file, or give places.")
        return self._take(mapping_its_files(self._workspace, Turn(inputs=inputs), near))

    @_as_one_turn
    def run(
        self,
        program: str,
        *,
        files: Files = (),
        images: Files = (),
        today: date | str | None = None,
        here: tuple[float, float] | None = None,
        thread: str | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> Answer:
        """Check and run a program. InputError lists every mistake in it."""
        if not isinstance(program, str):
            raise InputError("A program is text. An answer that is a question back has none.")
        return self._take(Turn(program=program, inputs=self._inputs(files, images, here, read_options)), today, thread)

    def geoparse(self, text: str) -> list[dict[str, Any]]:
        """The place names in a text, each with start, end, name, lat, lon, the place it means, and its rivals."""
        return [
            {
                "start": found.start,
                "end": found.end,
                "name": found.name,
                "lat": found.location.point.lat,
                "lon": found.location.point.lon,
                "place": found.location.label,
                "precision": found.location.precision,
                "confidence": found.confidence,
                "rivals": [{"place": r.label, "lat": r.point.lat, "lon": r.point.lon} for r in found.rivals],
            }
            for found in self._workspace.geoparser.parse(text)
        ]

    def export(self, answer: Answer, name: str, *, pins: Collection[str] | None = None) -> bytes:
        """map.html, map.png, places.geojson, places.kml, places.gpx, places.ics, places.csv, or a sketch by its id.

        `pins` limits it to the features of `answer.places` that have those ids.
        """
        if "." not in name:
            return drawings.sketch(self._workspace, name).data
        return drawings.export(self._workspace, answer.id, name, pins).data

    def close(self) -> None:
        self._workspace.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, turn_id: str, arguments: Mapping[str, Any]) -> RunningTurn:
        def take(tell: Tell) -> Answer:
            watched = copy(self)
            watched._turn_id, watched._on_step, watched._on_start = turn_id, tell, tell
            return watched.ask(**arguments)

        return RunningTurn(take)

    def _inputs(
        self,
        files: Files,
        images: Files,
        here: tuple[float, float] | None,
        read_options: Mapping[str, Any] | None,
        places: Any = None,
    ) -> Inputs:
        options = _read_options(read_options or {})
        if here is not None and (isinstance(here, str) or len(here) != 2):
            raise InputError("`here` is a pair of numbers: (lat, lon).")
        given = [] if places is None else [intake.store_places(self._workspace, places, options)]
        return Inputs(
            files=(*intake.store_files(self._workspace, _listed(files), options), *given),
            images=tuple(intake.store_image(self._workspace, fspath(each)) for each in _listed(images)),
            here=intake.store_position(self._workspace, *here) if here else None,
        )

    def _take(self, turn: Turn, today: date | str | None = None, thread: str | None = None) -> Answer:
        turn = replace(turn, id=OWNER.get() or turn.id)
        if today:
            turn = replace(turn, today=_day(today))
        if thread:
            turn = replace(turn, thread=self._workspace.thread_for(thread))
        record = self._workspace.take_turn(turn, self._on_step, on_start=self._on_start, resumable=bool(self._turn_id))
        answer = record.answer if self._gives_first_pages else whole_answer(self._workspace.artifacts, record)
        if answer.places["features"]:
            answer._draw_page = lambda: self.export(answer, "map.html")
        return answer


def _listed(files: Any) -> list[Any]:
    """A data frame or a list of dicts is one input, though it can be iterated over."""
    if isinstance(files, str | PathLike) or hasattr(files, "read") or not isinstance(files, Iterable):
        return [files]
    if isinstance(files, Mapping) or hasattr(files, "columns") or hasattr(type(files), "__geo_interface__"):
        return [files]
    listed = list(files)
    return [listed] if listed and all(isinstance(each, Mapping) for each in listed) else listed


def _day(today: date | str) -> date:
    if isinstance(today, date):
        return today.date() if isinstance(today, datetime) else today
    try:
        return date.fromisoformat(today)
    except ValueError:
        raise InputError(f"`today` must be a date such as 2026-06-10, not {today[:40]!r}.") from None


def _read_options(given: Mapping[str, Any]) -> ReadOptions:
    if unknown := given.keys() - ReadOptions.__slots__:
        raise InputError(f"There is no read option {min(unknown)!r}. There are: {', '.join(ReadOptions.__slots__)}.")
    return ReadOptions(**{**given, "columns": tuple(dict(given.get("columns", ())).items())})
