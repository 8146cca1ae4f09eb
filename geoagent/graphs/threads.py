"""What a thread remembers: the map that it stands at, the way back from it, and what was last said."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, reduce
from itertools import islice, takewhile

from geoagent.domain.codec import decode, encode
from geoagent.domain.edits import Edit, Redo, Undo
from geoagent.domain.ids import content_id
from geoagent.domain.inputs import Inputs
from geoagent.domain.maps import Map
from geoagent.domain.message import QuestionBack, Setting
from geoagent.domain.references import Pin
from geoagent.domain.request import Question, Request
from geoagent.domain.task import Task
from geoagent.domain.turns import Turn
from geoagent.domain.verdicts import Verdict
from geoagent.graphs.state import Earlier
from geoagent.ports.storage import Blob
from geoagent.skills.artifacts import Artifacts

MOST_UNDONE = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """Of one answer, which owns it."""

    answer: str
    request: Request
    today: date
    inputs: Inputs = Inputs()
    program: str = ""
    own_program: str = ""
    outcome: str = ""  # the id of its map
    verdicts: tuple[Verdict, ...] = ()
    past: tuple[str, ...] = ()  # answers; the nearest are last
    undone: tuple[str, ...] = ()
    question_back: QuestionBack | None = None
    spoken_of: tuple[Pin, ...] = ()
    asked: Question | None = None

    @property
    def task(self) -> Task:
        return Task(request=self.request, today=self.today, inputs=self.inputs, own_program=self.own_program)


def remember(memory: Memory, artifacts: Artifacts) -> None:
    """It is also filed under its program, so that whoever runs that again gets the request with it."""
    meanings = {}
    if memory.outcome:
        request = replace(memory.request, wishes=tuple(replace(wish, cited=()) for wish in memory.request.wishes))
        bare = Memory(
            answer=memory.answer,
            request=request,
            today=memory.today,
            inputs=memory.inputs,
            own_program=memory.own_program,
        )
        meanings[content_id("meaning", memory.program.strip())] = _as_blob(bare)
    artifacts.blobs.put(content_id("memory", memory.answer), _as_blob(memory), memory.answer, parts=meanings)


def recall(answer: str, artifacts: Artifacts) -> Memory | None:
    """None once the answer has been deleted."""
    return _get(content_id("memory", answer), artifacts) if answer else None


def meaning_of(program: str, artifacts: Artifacts) -> Memory | None:
    return _get(content_id("meaning", program.strip()), artifacts)


def map_of(memory: Memory | None, artifacts: Artifacts) -> Map | None:
    outcome = artifacts.outcome(memory.outcome) if memory and memory.outcome else None
    return outcome if isinstance(outcome, Map) else None


def _as_blob(memory: Memory) -> Blob:
    return Blob(data=encode(memory).encode(), media_type="application/json")


def _get(blob_id: str, artifacts: Artifacts) -> Memory | None:
    blob = artifacts.blobs.get(blob_id)
    return decode(Memory, blob.data.decode()) if blob else None


class Thread:
    def __init__(self, earlier: tuple[Earlier, ...], artifacts: Artifacts) -> None:
        self.earlier, self.artifacts = earlier, artifacts

    def recalled(self, answers: Iterable[str]) -> Iterator[Memory]:
        return filter(None, (recall(answer, self.artifacts) for answer in answers))

    @cached_property
    def standing(self) -> Memory | None:
        return next(self.recalled(each.answer for each in reversed(self.earlier) if each.effect == "change"), None)

    @cached_property
    def glance(self) -> Memory | None:
        """The latest since the standing map was made."""
        since = takewhile(lambda each: each.effect != "change", reversed(self.earlier))
        return next(self.recalled(each.answer for each in since if each.effect == "glance"), None)

    @cached_property
    def last(self) -> Memory | None:
        return next(self.recalled(each.answer for each in self.earlier[-1:]), None)

    @property
    def question_back(self) -> QuestionBack | None:
        return self.last.question_back if self.last else None

    @property
    def inputs(self) -> Inputs:
        return reduce(lambda later, each: later.after(each.inputs), reversed(self.earlier), Inputs())

    def has_moved_on_from(self, answer: str) -> bool:
        """Only a change moves it on: other turns leave the map and its numbers as they were."""
        since = takewhile(lambda each: each.effect != "change", reversed(self.earlier))
        return answer not in (*(each.answer for each in since), self.standing and self.standing.answer)

    def line_for(self, edits: Sequence[Edit]) -> tuple[list[Memory], int]:
        """The standing answer amid as many of its neighbours as the edits can step to, and its index."""
        if (standing := self.standing) is None:
            return [], 0
        steps = sum(isinstance(edit, Undo | Redo) for edit in edits)
        past, undone = (list(islice(self.recalled(reversed(ids)), steps)) for ids in (standing.past, standing.undone))
        return [*reversed(past), standing, *undone], len(past)

    def setting_for(self, turn: Turn) -> Setting:
        problem = self.last.request.problem if self.last and not self.last.outcome else None
        return Setting(
            today=turn.today,
            locale=turn.locale,
            request=self.standing.request if self.standing else None,
            map=map_of(self.standing, self.artifacts),
            glance=map_of(self.glance, self.artifacts),
            spoken_of=self.last.spoken_of if self.last else (),
            asked=self.last.asked if self.last else None,
            question_back=self.question_back,
            has_here=bool(turn.inputs.here or self.inputs.here),
            brings_files=bool(turn.inputs.files),
            brings_images=bool(turn.inputs.images),
            has_images=bool(problem and problem.is_about_images),
        )
