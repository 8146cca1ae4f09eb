"""Whoever adds a wish or a demand learns here what else must know of it."""

from dataclasses import MISSING, fields
from datetime import date, time
from typing import get_args

import pytest

from geoagent.domain import request as rq
from geoagent.domain.references import AnyOf, Here, Named, Pin, choices_of
from geoagent.skills.maps.conditions import CHECKS
from geoagent.text.messages import catalogue, keys_under
from geoagent.text.wishes import label_of

NARA, MAY_3 = Named(name="Nara"), date(2027, 5, 3)
NEEDED = {"place": NARA, "pin": Pin(id="p", name="Mill"), "pins": (), "places": (), "topic": "garden"}


def specimens(kind):
    """One for each value of each field that is a choice."""
    needed = {f.name: NEEDED.get(f.name, [*choices_of(f.type), 1][0]) for f in fields(kind) if f.default is MISSING}
    given = {"dates": {"weekdays": (0,)}, "length": {"days": 2}}.get(kind(**needed).kind, {})
    return [kind(**needed | given | {f.name: value}) for f in fields(kind) for value in choices_of(f.type)]


@pytest.mark.parametrize("name", rq.KINDS)
def test_a_kind_has_a_name_a_label_in_every_case_and_words_for_all_of_a_choice(name):
    assert f"wish.{name}.name" in catalogue()
    assert all(label_of(wish, language) for wish in specimens(rq.KINDS[name]) for language in ("en", "ja"))
    for field in fields(rq.KINDS[name]):
        if keys := set(keys_under(f"wish.{name}.{field.name}")):
            assert keys - {"name", "none"} == set(choices_of(field.type)), field.name


def test_a_demand_has_a_check_unless_it_has_another_step_or_no_source_can_tell():
    assert set(get_args(rq.DemandKey)) - set(CHECKS) == {"open", "timing", "cheap"}


@pytest.mark.parametrize(
    ("wish", "english", "japanese"),
    [
        (rq.Where(place=NARA, direction="north"), "north of Nara", "Naraの北側"),
        (rq.Where(place=NARA, days=2, on=3), "in Nara · days 3–4", "Nara・3〜4日目"),
        (rq.Reach(minutes=20, at_least=True), "at least 20 min away", "20分以上離れた所"),
        (rq.Interest(topic="only", stance="unwanted"), "no only", "onlyなし"),
        (rq.Dates(start=MAY_3, end=MAY_3, excluded=True), "not Mon 3 May 2027", "2027年5月3日(月)以外"),
        (rq.Demand(key="max_price", price=rq.Money(amount=1500, currency="JPY")), "up to 1,500 JPY", "1,500 JPY以下"),
        (rq.Rank(by="size", count=3), "the 3 biggest", "大きい順に3件"),
        (rq.Omission(place=AnyOf(topic="temple"), why="seen"), "already seen: temples", "訪問済み：寺"),
        (rq.DayEdge(edge="start", place=Here(), at=time(8)), "start your position · 08:00", "開始 現在地・08:00"),
        (rq.Pause(purpose="lunch", skipped=True, on=2), "no lunch day 2", "昼食なし 2日目"),
    ],
)
def test_a_label_takes_the_first_case_that_holds(wish, english, japanese):
    assert (label_of(wish, "en"), label_of(wish, "ja")) == (english, japanese)
