"""The one way in which a request changes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.plan_edits import plan_edited
from geoagent.domain.references import Pin, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import Request, Wish

# Wishes that are told piece by piece: "we land at Haneda", and later "at 2pm".
_COMPLETED = (rq.Passage, rq.Visit, rq.DayEdge, rq.Pause)
W = TypeVar("W", bound=Wish)


@dataclass(frozen=True, slots=True, kw_only=True)
class History:
    """A thread's request, those before it, and those that were undone. The nearest are last."""

    request: Request | None = None
    past: tuple[Request, ...] = ()
    undone: tuple[Request, ...] = ()


def apply(history: History, edits: Iterable[ed.Edit]) -> History:
    """All the edits are one step to undo. Raises NeedsInputError for one that cannot be made."""
    request = _without_the_turn(history.request)
    asked = None
    for edit in edits:
        match edit:
            case ed.Undo() | ed.Redo():
                history = _stepped(history, back=isinstance(edit, ed.Undo))
                request = _without_the_turn(history.request)
            case ed.Ask():
                asked = edit.question
            case _:
                request = edited(request or Request(), edit)
    if request != (before := _without_the_turn(history.request)):
        history = History(past=(*history.past, before) if before else ())
    return replace(history, request=request and replace(request, asked=asked))


def edited(request: Request, edit: ed.Edit) -> Request:
    return plan_edited(request, edit, _plainly_edited)


def _plainly_edited(request: Request, edit: ed.Edit) -> Request:
    match edit:
        case ed.New():
            return Request(goal=edit.goal, language=edit.language, title=edit.title, problem=edit.problem)
        case ed.SetGoal():
            return replace(request, goal=edit.goal)
        case ed.Add():
            return added(request, edit.wish)
        case ed.Remove():
            return without(request, _wish(request, edit.id))
        case ed.Replace():
            old = _wish(request, edit.id)
            new = replace(edit.wish, id=old.id)
            return replace(request, wishes=tuple(new if wish is old else wish for wish in request.wishes))
        case ed.Drop():
            return added(request, rq.Omission(place=edit.pin))
        case ed.Restore():
            return _restored(request, edit.pin)
    raise NeedsInputError(remark("no_plan_to_change"))


def added(request: Request, wish: Wish) -> Request:
    slot = wish.slot
    rivals = [each for each in request.wishes if each.slot == slot]
    if alike := [each for each in rivals if each.kind == wish.kind]:
        wish = replace(_completed(wish, alike[0]) if isinstance(wish, _COMPLETED) else wish, id=alike[0].id)
        kept = (wish if each is alike[0] else each for each in request.wishes if each is alike[0] or each not in rivals)
        return replace(request, wishes=tuple(kept))
    numbers = (int(each.id[1:]) for each in request.wishes if each.id[1:].isdecimal())
    wish = replace(wish, id=f"w{max(numbers, default=0) + 1}")
    return replace(request, wishes=(*without(request, *rivals).wishes, wish))


def without(request: Request, *wishes: Wish) -> Request:
    return replace(request, wishes=tuple(wish for wish in request.wishes if wish not in wishes))


def _completed(new: W, old: Wish) -> W:
    """What the new wish leaves unsaid stays as it was. A time and a part of the day say the same thing."""
    timed = any(getattr(new, name, None) for name in ("at", "part"))
    said = ("skipped", *(("at", "part", "until") if timed else ()))
    unsaid = (name for name in new.__dataclass_fields__ if not getattr(new, name) and name not in said)
    return replace(new, **{name: getattr(old, name) for name in unsaid})


def _restored(request: Request, pin: Pin | None) -> Request:
    omitted = [each for each in request.having(rq.Omission) if pin is None or identity(each.place) == identity(pin)]
    if selection := request.last(rq.Selection):
        request = (
            added(request, replace(selection, pins=(*selection.pins, pin))) if pin else without(request, selection)
        )
    elif not omitted:
        raise NeedsInputError(remark("nothing_removed"))
    return without(request, *omitted)


def _wish(request: Request, wish_id: str) -> Wish:
    if wish := next((each for each in request.wishes if each.id == wish_id), None):
        return wish
    raise NeedsInputError(remark("no_such_wish", id=wish_id))


def _stepped(history: History, *, back: bool) -> History:
    now = _without_the_turn(history.request)
    if now is None or not (history.past if back else history.undone):
        raise NeedsInputError(remark("nothing_to_undo" if back else "nothing_to_redo"))
    if back:
        return History(request=history.past[-1], past=history.past[:-1], undone=(*history.undone, now))
    return History(request=history.undone[-1], past=(*history.past, now), undone=history.undone[:-1])


def _without_the_turn(request: Request | None) -> Request | None:
    return request and replace(request, asked=None, unread=())
