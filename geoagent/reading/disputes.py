"""Where a model's reading differs from the built-in reader's. It must account for every wish that it overrules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from geoagent.domain import edits as ed
from geoagent.domain import request as rq
from geoagent.domain.message import Message
from geoagent.domain.references import Named, Span, identity
from geoagent.geoparse.geoparser import Geoparser
from geoagent.skills.maps.names import is_that_name
from geoagent.text.normalise import name_key
from geoagent.text.topics import broader_topics, is_known_topic

_A_WORD_BYTES = 5  # more than "near" or "with", which show nothing


def wish_of(edit: ed.Edit | None) -> rq.Wish | None:
    return edit.wish if isinstance(edit, ed.Add | ed.Replace) else None


def bare(edit: ed.Edit) -> ed.Edit:
    """Whoever read it, and from whichever words."""
    return replace(edit, wish=edit.wish.bare) if isinstance(edit, ed.Add | ed.Replace) else edit


class Dispute:
    """`read` are the model's edits with their words. Words without an edit are those that it passes over."""

    def __init__(
        self, text: str, own: Message, read: Sequence[tuple[ed.Edit | None, Span | None]], geoparser: Geoparser
    ) -> None:
        self._text, self._own, self._read, self._geoparser = text, own, read, geoparser
        self._wishes = [wish for edit, _ in read if (wish := wish_of(edit))]
        self._cited = [wish for edit in own.edits if (wish := wish_of(edit)) and wish.cited]
        self._firm = list(filter(self._is_firm, self._cited))
        self._taken = self._letters(*(span for wish in self._firm for span in wish.cited))

    def leaves_doubt(self) -> bool:
        return bool(self._own.unread or self._own.question_back) or self._firm != self._cited

    def objections(self) -> Iterator[str]:
        if self._own.edits and not any(edit for edit, _ in self._read) and not self.leaves_doubt():
            yield "The message asks for something."
        lost = [old for old in self._firm if not any(self._are_alike(old, new) for new in self._wishes)]
        for old in lost:
            if not any(span and self._overrules(edit, span, old, lost) for edit, span in self._read):
                yield f"You drop or change {old.cited[0].text!r}. Keep it, or cite the longer phrase that shows why."
        for new in filter(self._is_unfounded, self._wishes):
            yield f"The words {new.cited[0].text!r} do not ask for that {new.kind}."
        for name, span in self.names_of_its_own():
            if self._spare(span) < _A_WORD_BYTES and not any(
                self._letters(span) & self._letters(u) for u in self._doubted
            ):
                yield f"The words {span.text!r} do not mean {name}."

    def names_of_its_own(self) -> Iterator[tuple[str, Span]]:
        """Places that the message names neither so nor in another spelling."""
        for wish in self._wishes:
            place = getattr(wish, "place", None)
            if isinstance(place, Named) and wish.cited and not self._is_spelt(place.name):
                area, span = self._geoparser.locate(place.name), wish.cited[0]
                meant = {each.location.id for each in self._geoparser.parse(span.text)}
                is_known = (area and area.anchor.id in meant) or any(self._are_alike(e, wish) for e in self._cited)
                if not is_known and wish.cited[0].text in self._text:
                    yield place.name, span

    def still_unread(self) -> Iterator[Span]:
        read = self._letters(*(span for _, span in self._read if span))
        return (span for span in self._own.unread if not self._letters(span) & read)

    def is_about_a_place_or_a_not(self) -> bool:
        """Also about any wish that is passed over."""
        passed = self._letters(*(span for edit, span in self._read if span and edit is None))
        for old in self._firm:
            alike = [new for new in self._wishes if self._are_alike(old, new)]
            if any(_is_wanted(new) == _is_wanted(old) for new in alike):
                continue
            if alike or hasattr(old, "place") or not _is_wanted(old) or self._letters(*old.cited) & passed:
                return True
        return False

    def is_about_a_change(self) -> bool:
        """The built-in reader was sure of an edit that cites no words, and the model makes another."""
        made = {edit for edit, _ in self._read}
        changes = (edit for edit in self._own.edits if isinstance(edit, ed.PlanEdit | ed.Drop | ed.Restore | ed.Undo))
        return not self.leaves_doubt() and any(edit not in made for edit in changes)

    def moves_a_place(self) -> bool:
        """In a way that the user might have meant."""
        return self.is_about_a_place_or_a_not() and not any(self.names_of_its_own())

    @property
    def _doubted(self) -> list[Span]:
        return [*self._own.unread, *(span for wish in self._cited if wish not in self._firm for span in wish.cited)]

    def _overrules(self, edit: ed.Edit | None, span: Span, old: rq.Wish, lost: list[rq.Wish]) -> bool:
        letters, new, spare = self._letters(span), wish_of(edit), self._spare(span)
        covered = [each for each in lost if letters & self._letters(*each.cited)]
        if old not in covered:
            return False
        is_alone = all(each.cited == old.cited for each in covered)
        if isinstance(edit, ed.New):
            return edit.goal in ("other", "problem")
        if edit is None:
            return spare >= _A_WORD_BYTES and is_alone
        named = getattr(getattr(new, "place", None), "name", "") or getattr(new, "topic", "")
        if named and self._is_spelt(named) and name_key(old.cited[0].text) in name_key(named):
            return True  # it is part of a longer name
        if (at := getattr(old, "at", None)) and at == getattr(new, "at", None) and spare:
            return True  # the time stands, in another role
        if new and any(self._are_alike(each, new) for each in self._firm):  # it only repeats another wish
            return new.kind == old.kind and is_alone and not spare  # "sushi bars"
        if new and new.kind == old.kind:
            return spare >= (_A_WORD_BYTES if named else 1)
        return is_alone or spare >= _A_WORD_BYTES

    def _is_unfounded(self, new: rq.Wish) -> bool:
        """It changes what is found, on words that say something else or next to nothing."""
        narrows = "search" in new.offered_for and not hasattr(new, "place")
        if not (narrows and new.cited) or any(self._are_alike(old, new) for old in self._cited):
            return False
        lost = (old for old in self._firm if not any(self._are_alike(old, each) for each in self._wishes))
        span, open_to_it = new.cited[0], (*self._doubted, *(each for old in lost for each in old.cited))
        if self._letters(span) & self._letters(*open_to_it) or any(map(str.isdigit, span.text)):
            return False
        return self._spare(span) < (_A_WORD_BYTES if isinstance(new, rq.Reach) else 3)

    def _is_firm(self, wish: rq.Wish) -> bool:
        """The tagger was sure, and code bears it out: a name is some place's, and a topic is the vocabulary's."""
        if not {*wish.cited}.isdisjoint(self._own.unsure):
            return False
        if isinstance(place := getattr(wish, "place", None), Named):
            return self._geoparser.locate(place.name) is not None
        return not isinstance(wish, rq.Interest) or is_known_topic(wish.topic)

    def _are_alike(self, old: rq.Wish, new: rq.Wish) -> bool:
        """About one thing, in whatever role."""
        one, other = getattr(old, "place", None), getattr(new, "place", None)
        if isinstance(one, Named) and isinstance(other, Named):
            return is_that_name(one.name, other.name, self._geoparser)
        topics = [
            getattr(wish, "topic", "") or getattr(place, "topic", "") for wish, place in ((old, one), (new, other))
        ]
        if all(topics):
            return topics[0] in (topics[1], *broader_topics(topics[1]))
        facts = ("kind", "start", "end", "days", "km", "minutes", "key", "mode", "count", "at")
        is_the_same = all(getattr(old, fact, None) == getattr(new, fact, None) for fact in facts)
        return identity(one) == identity(other) and (one is not None or (is_the_same and not any(topics)))

    def _is_spelt(self, name: str) -> bool:
        return name_key(name.partition(",")[0]) in name_key(self._text)

    def _spare(self, span: Span) -> int:
        """How much it cites that the built-in reader used for no firm wish."""
        return len("".join(self._text[index] for index in self._letters(span) - self._taken).encode())

    def _letters(self, *spans: Span) -> set[int]:
        indexes = (index for span in spans for index in range(span.start, min(span.end, len(self._text))))
        return {index for index in indexes if self._text[index].isalnum()}


def _is_wanted(wish: rq.Wish) -> bool:
    roles = {getattr(wish, name, None) for name in ("relation", "stance", "role")}
    return not (
        roles & {"outside", "unwanted", "home"} or isinstance(wish, rq.Omission) or getattr(wish, "excluded", False)
    )
