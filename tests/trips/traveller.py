"""A thread of edits, taken from request to checked plan as the graph takes them."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace

from geoagent.domain import edits as ed
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import Named
from geoagent.domain.revision import History, apply
from geoagent.planning.trips import account_of, definite, settled, write_program
from geoagent.program.checker import check
from geoagent.program.runner import run
from geoagent.render.shores import shore_within
from geoagent.render.terrain import land_within
from geoagent.skills.context import Context
from geoagent.skills.kits import all_skills
from geoagent.text.messages import say
from geoagent.trips.checker import check_plan
from geoagent.trips.kinds import name_for
from geoagent.trips.verdicts import verdicts_on

SKILLS = all_skills()
TODAY = date(2027, 3, 1)


def without_the_atlas(services):
    """The starter guide alone makes plans that are quick, and that a larger atlas does not change."""
    return replace(services, local_sources=services.local_sources[:-1])


def named(name):
    return Named(name=name)


class Traveller:
    """`searches` may be shared between travellers, to spare them the same search."""

    def __init__(self, services, inputs=Inputs(), today=TODAY, searches=None):
        self.services, self.inputs, self.today = services, inputs, today
        self.history, self.map, self.account, self.verdicts, self.program = History(), None, (), (), ""
        self._done = {} if searches is None else searches

    def ask(self, *wishes, goal="trip", language="en"):
        return self.change(ed.New(goal=goal, language=language), *wishes)

    def change(self, *edits):
        """A wish stands for adding it."""
        history = apply(self.history, [each if hasattr(each, "op") else ed.Add(wish=each) for each in edits])
        request = definite(history.request, self.today, self.inputs, self.services)
        drawn = self.draw(request)
        self.verdicts, after = verdicts_on(drawn, request), settled(request, drawn)
        self.account = account_of(self.request, self.map, after, drawn) if self.map else ()
        self.history, self.map = replace(history, request=after), drawn
        return self

    def draw(self, request):
        self.program = write_program(request, self.today, self.inputs, self.services, self.map).program
        *_, last = run(check(self.program, SKILLS), self._perform)
        return last.result.value

    def _perform(self, step):
        if (done := self._done.get(step.key)) is None:
            ctx = Context(services=self.services, inputs=self.inputs)
            done = SimpleNamespace(value=step.call.skill.function(ctx, **step.arguments))
        if step.call.skill.name in ("search", "extract_places", "geocode", "merge_duplicates"):
            self._done[step.key] = done
        return done

    @property
    def request(self):
        return self.history.request

    @property
    def days(self):
        return self.map.itinerary.days

    def names(self, number):
        return [name for name, *_ in self.timetable()[number - 1]]

    def timetable(self):
        pins = self.map.places.items
        return [
            [(name_for(pins[s.number - 1], "en"), f"{s.arrive:%H:%M}", f"{s.leave:%H:%M}") for s in day.stops]
            for day in self.days
        ]

    def pin(self, number, index):
        return self.request.plan[number - 1].stops[index]

    @property
    def told(self):
        return " ".join(say(each, self.map.language) for each in (*self.account, *self.map.summary))

    @property
    def faults(self):
        return [say(each.remark) for each in check_plan(self.map, land_within, shore_within)]

    @property
    def unmet(self):
        return [(each.state, say(each.why)) for each in self.verdicts if each.state != "met"]
