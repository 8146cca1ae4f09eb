"""What a strategy sees, and the moves that it can make."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from geoagent.domain.attempts import Attempt, Author, Draft, best_of
from geoagent.domain.maps import Map
from geoagent.domain.remarks import Remark
from geoagent.domain.request import Request
from geoagent.domain.task import Task
from geoagent.ports.chat import ChatModel
from geoagent.program.registry import Registry
from geoagent.program.rewrites import statements_of
from geoagent.skills.context import Services


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    task: Task
    attempts: tuple[Attempt, ...]
    services: Services
    skills: Registry
    question: str = ""  # in the user's words, which only a model is shown
    rivals: tuple[Request, ...] = ()  # other readings of the words
    last_map: str | None = None  # the program of the thread's latest map
    use_rules: bool = True
    model_gave_up: bool = False  # it failed, or wrote nothing usable, earlier in this turn

    @property
    def request(self) -> Request:
        return self.task.request

    @property
    def best(self) -> Attempt | None:
        return best_of(self.attempts)

    @property
    def rules_attempt(self) -> Attempt | None:
        return best_of(attempt for attempt in self.attempts if attempt.draft.author == "rules")

    @property
    def model(self) -> ChatModel:
        assert self.services.model, "a strategy asks the model only where there is one"
        return self.services.model

    def about(self, attempt: Attempt) -> "Situation":
        """With the request that the attempt answers."""
        return replace(self, task=replace(self.task, request=attempt.draft.request or self.request))

    def map_of(self, attempt: Attempt) -> Map | None:
        outcome = self.services.artifacts.outcome(attempt.outcome) if attempt.outcome else None
        return outcome if isinstance(outcome, Map) else None


def refinement(attempt: Attempt, program: str, author: Author, thought: str) -> Draft:
    """A program that goes on from the attempt's, to take its place."""
    return replace(
        attempt.draft,
        program=program,
        author=author,
        role="refinement",
        thought=thought,
        observation="",
        parent=attempt.number,
        inherited=len(statements_of(attempt.draft.program)),
    )


@dataclass(frozen=True, slots=True)
class Propose:
    drafts: tuple[Draft, ...]


@dataclass(frozen=True, slots=True)
class Look:
    """Show an attempt's sketch to the model."""

    attempt: int


@dataclass(frozen=True, slots=True)
class Finish:
    notices: tuple[Remark, ...] = ()


Move = Propose | Look | Finish  # or a question back, by raising NeedsInputError
Strategy = Callable[[Situation], Move]
