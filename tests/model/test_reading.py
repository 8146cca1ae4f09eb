import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoagent.domain.errors import InputError
from geoagent.domain.references import Pin
from geoagent.text import notation
from tests.answers import FIREWORKS, TODAY, names, pins
from tests.fakes.chat import text_of
from tests.model.scripts import USUAL, edit, reads, scripted, task_of

RUSSIAN = "где в Осаке посмотреть на рыб"
AQUARIUMS = reads(
    edit("interest", "посмотреть на рыб", topic="aquariums"),
    edit("where", "в Осаке", place="Osaka"),
    goal="search",
    language="ru",
)


def marked_as_russian(request):
    return {"text": "ru: " + text_of(request).partition("<reply>")[2].partition("</reply>")[0].strip()}


def test_it_reads_another_language_and_its_follow_ups_and_the_reply_comes_in_it(with_model):
    removal = reads(edit("drop", "убери первый", pin="#1"), language="ru")
    agent, server = with_model(scripted(read=[AQUARIUMS, removal], translate=marked_as_russian))
    first = agent.ask(RUSSIAN)
    assert any("Kaiyukan" in name for name in names(first))
    assert (first.reading.language, first.reading.unread, first.text[:4]) == ("ru", [], "ru: ")
    assert [wish.cited[0].text for wish in first.reading.request.wishes[:2]] == ["посмотреть на рыб", "в Осаке"]
    assert [task_of(request) for request in server.requests] == ["read", "look", "translate"]
    assert (first.usage.model_calls, first.steps[0].action) == (3, "read")
    assert names(agent.ask("убери первый", thread=first.thread)) == names(first)[1:]


@pytest.mark.parametrize("translated", ["Ничего нет, совсем ничего, к большому сожалению.", 7, "см. http://a.invalid"])
def test_a_translation_that_loses_the_figures_is_not_used(with_model, translated):
    reply = reads(edit("waypoint", "Тимбукту", place="Timbuktu"), goal="locate", language="ru")
    answer = with_model(scripted(read=reply, translate={"text": translated}))[0].ask("где Тимбукту")
    assert answer.text.startswith("Timbuktu")


def test_a_mistake_in_an_edit_goes_back_once(with_model):
    slip = reads(edit("where", "в Осаке", place="Osaka", relation="inside"), goal="search")
    agent, server = with_model(scripted(read=[slip, AQUARIUMS]))
    assert any("Kaiyukan" in name for name in names(agent.ask(RUSSIAN)))
    assert "where: relation: Input should be" in text_of(server.requests[1])


def test_where_the_readers_disagree_about_a_place_the_other_reading_is_a_step_away(with_model):
    reply = reads(
        edit("interest", "temples", topic="temple"),
        edit("where", "in Kansai", place="Kansai"),
        edit("where", "Kyoto", place="Kyoto", relation="outside"),
        goal="search",
    )
    agent, _ = with_model(scripted(read=reply))
    answer = agent.ask("temples in Kansai and in Kyoto")
    assert names(answer) and "Kiyomizu-dera" not in names(answer) and answer.status == "partial"
    other = agent.ask(edits=answer.reading.others[0].edits, thread=answer.thread)
    assert any("Kiyomizu" in name for name in names(other))


def test_a_place_that_it_makes_of_a_description_is_said_to_be_its_own(with_model):
    reply = reads(edit("waypoint", "столица Перу", place="Lima"), goal="locate")
    answer = with_model(scripted(read=reply))[0].ask("где столица Перу")
    assert names(answer) == ["Lima"]
    assert "The model took “столица Перу” to mean Lima." in answer.text


TOKYO, TOPIC = edit("where", "Tokyo", place="Tokyo", relation="near"), edit("interest", "fireworks", topic="fireworks")
AUGUST = edit("dates", "August", start="2026-08-01", end="2026-08-31")
BAD_READINGS = {
    "asks for less": reads(TOKYO, TOPIC, goal="search"),
    "cites everything for one wish": reads(TOKYO | {"words": FIREWORKS}, goal="search"),
    "passes over a wish": reads(TOKYO, TOPIC, edit("ignore", "August"), goal="search"),
    "passes over everything": reads(edit("ignore", FIREWORKS)),
    "changes the town": reads(TOKYO | {"place": "Osaka"}, TOPIC, AUGUST, goal="search"),
    "adds a town": reads(TOKYO, TOPIC, AUGUST, edit("where", "near", place="Osaka"), goal="search"),
    "changes the topic": reads(TOKYO, TOPIC | {"topic": "casino"}, AUGUST, goal="search"),
    "changes the month": reads(TOKYO, TOPIC, AUGUST | {"start": "2026-08-30"}, goal="search"),
    "cites words that were not said": reads(TOKYO, TOPIC, AUGUST, edit("reach", "within 1 km", km=1), goal="search"),
    "makes up a radius": reads(TOKYO, TOPIC, AUGUST, edit("reach", "near", km=1), goal="search"),
    "makes up a rank": reads(TOKYO, TOPIC, AUGUST, edit("rank", "fireworks", count=1), goal="search"),
    "gives a position": reads(TOKYO | {"place": "35.68, 139.76"}, TOPIC, AUGUST, goal="search"),
    "takes another goal": reads(TOKYO, TOPIC, AUGUST, goal="measure"),
    "wants a program and writes none": reads(edit("new", FIREWORKS, goal="other")),
    "claims another language": USUAL["read"] | {"language": "fr"},
}


def test_a_bad_reading_costs_nothing(agent, with_model):
    with_none = agent.ask(FIREWORKS, today=TODAY)
    misled, _ = with_model(scripted(read=lambda request: BAD_READINGS[fault]), sketch="none")
    for fault in BAD_READINGS:
        answer = misled.ask(FIREWORKS, today=TODAY)
        assert (fault, pins(answer), answer.reading.language) == (fault, pins(with_none), "en")
        assert answer.usage.model_calls <= 4


def test_a_plain_command_is_not_put_to_the_model(with_model):
    agent, _ = with_model(scripted(), sketch="none")
    first = agent.ask(FIREWORKS, today=TODAY)
    assert agent.ask("drop 2", thread=first.thread, today=TODAY).usage.model_calls == 0


def test_every_edit_that_it_may_make_is_described():
    words = notation.described(trip=True, pins=True, plan=True)
    told = set(re.findall(r"(?:^- |\. )(\w+)(?=:|\.|$)", words, re.MULTILINE))
    assert {*notation.WISHES, *notation.OPERATIONS} - told == {"new", "ask"}  # which only the reader's prompt has


VALUES = st.recursive(
    st.none() | st.integers(-2, 3) | st.sampled_from(["#1", "#9", "@here", "any:", "Kyoto", "2026-08-01", "14:00"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["do", "kind", "lat"]), inner),
    max_leaves=3,
)
FIELDS = st.sampled_from(["place", "pin", "pins", "topic", "on", "at", "days", "id", "wishes", "about", "replaces"])


@given(st.sampled_from([*notation.WISHES, *notation.OPERATIONS, "x"]), st.dictionaries(FIELDS, VALUES, max_size=3))
def test_any_edit_is_refused_or_can_be_written_back(name, fields):
    labels = {"#1": Pin(id="p1", name="One")}
    try:
        read = notation.edit_from({"do": name, **fields}, labels, None, "model")
    except InputError:
        return
    assert notation.edit_from(json.loads(json.dumps(notation.item_for(read, labels))), labels, None, "model") == read
