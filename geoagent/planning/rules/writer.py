"""A program in the writing, for one task."""

from geoagent.domain.references import PlaceRef
from geoagent.domain.task import Task
from geoagent.planning.steps import RequestWriter
from geoagent.program.rewrites import reopened, statements_of
from geoagent.program.syntax import Name
from geoagent.skills.context import Services


class Writer(RequestWriter):
    def __init__(self, task: Task, services: Services) -> None:
        super().__init__(task.request, task.inputs, services)
        self.task = task

    def after(self, program: str) -> Name:
        """Go on from that program. Gives the new name of its result."""
        text, result = reopened(program)
        self._lines.append(text)
        self._names.update(statement.target for statement in statements_of(text))
        return result

    def places(self, places: list[PlaceRef], near: Name | None = None) -> list[Name]:
        """Later names are read near the first."""
        names: list[Name] = []
        for place in places:
            names.append(self.place(place, near or next(iter(names), None)))
        return names
