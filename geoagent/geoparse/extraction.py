"""From documents to mentions: every record, and every place or event that the prose names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Literal

from geoagent.domain.documents import Document, Documents, Listing, Origin, SetAside
from geoagent.domain.ids import content_id
from geoagent.domain.places import Evidence, Mention, Mentions
from geoagent.domain.remarks import remark
from geoagent.geoparse.addresses.clues import is_wide
from geoagent.geoparse.addresses.readings import read_listing
from geoagent.geoparse.addresses.words import plain
from geoagent.geoparse.entries import with_whereabouts
from geoagent.geoparse.geoparser import Geoparser
from geoagent.geoparse.pins import are_rows_of_one_list
from geoagent.geoparse.prose.entries import entries_in, has_a_line_of_dates, has_labelled_lines
from geoagent.geoparse.prose.listings import listings_in
from geoagent.geoparse.prose.names import names_in
from geoagent.geoparse.prose.sections import YEAR, is_a_name
from geoagent.geoparse.prose.towns import towns_in
from geoagent.ports.gazetteer import Gazetteer
from geoagent.text.clocks import restamped, zone_named
from geoagent.text.dates import find_dates, read_when
from geoagent.text.dates.documents import when_by_title
from geoagent.text.normalise import fold, has_cjk, name_key, search_terms
from geoagent.text.topics import find_topics, is_known_topic, listing_topics, topic_label

_LONG_LIST = 5_000  # characters
_read_when = lru_cache(maxsize=8192)(read_when)


def extract_mentions(
    documents: Documents, geoparser: Geoparser, topics: Sequence[str] = (), words: str = ""
) -> Mentions:
    """What is on one of `topics` and is called `words`. The rest is excluded, and with neither everything is kept."""
    kept: dict[str, Mention] = {}
    excluded: list[SetAside] = []
    off_topic = remark(
        "off_topic",
        topic=", ".join(topic_label(topic, "en") for topic in topics),
        topic_ja="・".join(topic_label(topic, "ja") for topic in topics),
    )
    for document in documents.items:
        for mention in _mentions_in(document, geoparser, with_towns=not topics):
            if isinstance(mention, SetAside):
                excluded.append(mention)
            elif topics and not any(_is_about(mention, topic) for topic in topics):
                excluded.append(mention.set_aside(off_topic))
            elif words and not _has_words(mention.listing, words):
                excluded.append(mention.set_aside(remark("not_named", words=words)))
            elif kept.setdefault(mention.id, mention) is not mention:
                _keep_beside_its_twin(mention, kept)
    return Mentions(
        items=tuple(kept.values()),
        excluded=tuple(excluded),
        unplaced=tuple(row for document in documents.items for row in document.unreadable),
        tracks=tuple(replace(track, times=()) for document in documents.items for track in document.tracks),
    )


def quoted_mention(listing: Listing, quote: str, document: Document) -> Mention | None:
    """A mention with `quote` as its evidence, or None unless the quote stands in the document and names it.

    Line breaks and runs of spaces may differ. A position is never taken on a quote's word, nor a date that it lacks.
    """
    found = re.search(r"\s+".join(map(re.escape, quote.split())), document.text) if quote.strip() else None
    if found is None:
        return None
    quote = found.group()
    key = name_key(quote)
    if not any(name_key(name) and name_key(name) in key for name in (listing.name, *listing.other_names)):
        return None
    when = listing.when if name_key(listing.when) in key else quote
    checked = replace(listing, point=None, hint=None, url="", locator="", when=when, text=quote)
    return _mention(checked, document, "quote")


def _keep_beside_its_twin(mention: Mention, kept: dict[str, Mention]) -> None:
    """Two rows of one list that differ in any cell stay two, until merging has looked at them."""
    twin = kept.get(mention.id)
    if twin and are_rows_of_one_list(twin, mention) and twin.listing.text != mention.listing.text:
        mention = replace(mention, id=content_id("p", mention.id, mention.listing.text))
        twin = kept.get(mention.id)
    if twin:
        evidence = tuple(dict.fromkeys(twin.evidence[:20] + mention.evidence))
        mention = replace(twin, evidence=evidence, rows=twin.rows + 1)
    kept[mention.id] = mention


def _mentions_in(document: Document, geoparser: Geoparser, *, with_towns: bool) -> Iterable[Mention | SetAside]:
    gazetteer = geoparser.gazetteer
    if not (document.text or document.is_list):
        return _rows([(listing, "") for listing in document.listings], document, geoparser)
    recorded = {name_key(name) for listing in document.listings for name in (listing.name, *listing.other_names)}
    is_a_list = document.is_list and not has_labelled_lines(document.text)
    is_flat = is_a_list and not has_a_line_of_dates(document.text)
    found = listings_in(document, gazetteer, is_flat) if document.text and not _is_too_long_to_walk(document) else ()
    quoted = [_mention(one, document, "quote", (), year) for one, year in found if name_key(one.name) not in recorded]
    if is_a_list:
        events = [mention for mention in quoted if mention.listing.when and not _is_a_remark(mention)]
        lines = list(entries_in(document, [mention.listing for mention in events], gazetteer))
        entries = [line for line in lines if not isinstance(line, SetAside)]
        rows = _rows([*((listing, "") for listing in document.listings), *entries], document, geoparser)
        return [
            *(line for line in lines if isinstance(line, SetAside)),
            *events,
            *sorted(rows, key=lambda row: int(row.listing.locator.rpartition(" ")[2])),
        ]
    mentions = [*_rows([(listing, "") for listing in document.listings], document, geoparser), *quoted]
    is_a_list = any(one.listing.when for one in quoted) or sum(bool(one.listing.address) for one in quoted) > 2
    if document.text and with_towns and not (recorded or is_a_list):
        towns = towns_in(document.text, geoparser, [mention.listing for mention in quoted])
        mentions += [replace(_mention(listing, document, "quote"), topics=()) for listing in towns]
    return mentions


def _is_a_remark(mention: Mention) -> bool:
    """In "9 May - Meknes (if we have time)" the town is the entry, though it could be where an event is held."""
    return mention.name[:1].islower() or f"({mention.name})" in mention.listing.text


def _is_too_long_to_walk(document: Document) -> bool:
    """A long list is searched for events only if its start shows dates."""
    return document.is_list and len(document.text) > _LONG_LIST and not find_dates(document.text[:_LONG_LIST])


def _rows(rows: Sequence[tuple[Listing, str]], document: Document, geoparser: Geoparser) -> Iterator[Mention]:
    """Each row comes with the place that its heading names."""
    inherited = _topics_of_title(document.title) or _topics_of_title(document.origin.title)
    year = YEAR.search(document.title)
    host = _host_of(document.title)
    listings = [listing for listing, _ in rows]
    listings = listings if host else with_whereabouts(listings, geoparser)
    in_year = year[0] if year else ""
    for listing, (_, heading) in zip(listings, rows, strict=True):
        if host and listing.when and not (listing.address or listing.point or host in listing.venue):
            listing = replace(listing, venue=", ".join(filter(None, (listing.venue, host))))
        if heading and not listing.address and not any(map(is_wide, geoparser.gazetteer.lookup(heading)[:1])):
            listing = replace(listing, address=heading)
        if listing.zone:
            listing = _on_its_own_clocks(listing, geoparser.gazetteer)
        mention = _mention(listing, document, "record", inherited, in_year)
        yield replace(mention, heading=heading) if heading else mention


def _on_its_own_clocks(listing: Listing, gazetteer: Gazetteer) -> Listing:
    """Times that were written for another zone, in that of the town which the row names."""
    readings = read_listing(listing, gazetteer)
    if not readings or is_wide(readings[0].location) or not (there := zone_named(readings[0].location.timezone or "?")):
        return listing
    doubts = tuple(doubt for doubt in listing.doubts if doubt.code != "time_in_utc")
    return replace(listing, when=restamped(listing.when, listing.zone, there), zone="", doubts=doubts)


@lru_cache(maxsize=1024)
def _host_of(title: str) -> str:
    """The museum or hall whose programme a list is, where its title names one."""
    names = [name for word in plain(title).split("の") for name in names_in(word) if not name.is_event]
    return names[0].text if len(names) == 1 and is_a_name(names[0].text) else ""


@lru_cache(maxsize=1024)
def _topics_of_title(title: str) -> tuple[str, ...]:
    """What a list is a list of. A title with several topics does not say which row has which."""
    words = title.rpartition("/")[2].replace("_", " ").replace("-", " ").replace(".", " ")
    found = find_topics(words)
    return listing_topics(Listing(name="", categories=(topic_label(found[0], "en"),))) if len(found) == 1 else ()


def _mention(
    listing: Listing,
    document: Document,
    kind: Literal["quote", "record"],
    inherited: tuple[str, ...] = (),
    year: str = "",
) -> Mention:
    make = _public_mention if document.origin.credit else _new_mention
    return make(listing, document.origin, document.title[:200], document.published, kind, inherited, year)


def _new_mention(
    listing: Listing,
    origin: Origin,
    heading: str,
    published: date | None,
    kind: Literal["quote", "record"],
    inherited: tuple[str, ...],
    year: str,
) -> Mention:
    topics = listing_topics(listing)
    if inherited and not listing.categories:
        topics = tuple(dict.fromkeys((*topics, *inherited)))
    title = f"{year} | {listing.name}" if year else listing.name
    when = _read_when(listing.when, published, title) if listing.when else when_by_title(title)
    if when.doubts and has_cjk(listing.name):  # in Japan, Korea and China the month always comes before the day
        when = replace(when, doubts=tuple(one for one in when.doubts if one.code != "date_order_unsure"))
    point = f"{listing.point.lat:.5f},{listing.point.lon:.5f}" if listing.point else ""
    own_id = () if listing.source_id is None else (str(listing.source_id),)
    return Mention(
        id=content_id("p", listing.name, listing.venue, listing.address, listing.when, point, listing.url, *own_id),
        heading="" if point else heading,
        listing=listing,
        evidence=(
            Evidence(
                kind=kind,
                origin=origin,
                text=listing.text or listing.name,
                locator=listing.locator if kind == "record" else "",
            ),
        ),
        when=when,
        topics=topics,
        doubts=listing.doubts + when.doubts,
    )


_public_mention = lru_cache(maxsize=8192)(_new_mention)  # it comes again, with each question about its area


def _is_about(mention: Mention, topic: str) -> bool:
    return topic in mention.topics if is_known_topic(topic) else _has_words(mention.listing, topic)


def _has_words(listing: Listing, words: str) -> bool:
    fields = (listing.name, *listing.other_names, *listing.categories, listing.venue, listing.address)
    text = fold(" ".join((*fields, listing.description)))
    key = name_key(text)
    return all(term.removesuffix("s") in key if len(term) > 3 else term in text for term in search_terms(words))
