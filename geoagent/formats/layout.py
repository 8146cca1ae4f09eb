"""How the columns of one file are read: by the user's word, by their headers, and last by what they hold."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise, takewhile

from geoagent.domain.documents import Column
from geoagent.domain.remarks import Remark, remark
from geoagent.formats.columns import FACT, Meaning, field_names, has_word, header_words, is_foreign, meaning_of, words
from geoagent.formats.coordinates import looks_like_position, read_degrees, side_named
from geoagent.formats.links import hint_in, is_web_link, marker_in
from geoagent.formats.moments import DATE_FIELDS, habits_of, is_a_date, is_a_log_stamp
from geoagent.formats.opened import OpenFile
from geoagent.formats.options import NO_FIELD
from geoagent.formats.projections import grid_reference
from geoagent.formats.shapes import shape_in
from geoagent.text.day_spellings import words_for_day
from geoagent.text.normalise import has_cjk, name_key

Cells = Mapping[str, str]

NAMING_FIELDS = ("name", "other_names", "venue", "place", "address", "town", "state", "country")
UNREAD = "unread"  # stands for the columns that fill no field
_SAMPLE_ROWS = 200
_HEADERS_REMEMBERED = 10_000
_FILES_TOLD_SINGLY = 3
_FINE_DECIMAL = re.compile(r"[-−]?\d{1,3}[.,]\d{3,}")
_JAPANESE_ADDRESS = re.compile(r"〒|東京都|北海道|京都府|大阪府|\w{2,3}県")


def looks_like_address(text: str) -> bool:
    return bool(_JAPANESE_ADDRESS.match(text) or re.match(r"\d+\w?,? \w.*,|[^,]+ \d+\w?,", text))


def names_a_prefecture(text: str) -> bool:
    return _JAPANESE_ADDRESS.search(text) is not None


def summarised(notices: Sequence[Remark], container: str) -> Sequence[Remark]:
    """How the columns of many files were read, in one notice."""
    if len(notices) <= _FILES_TOLD_SINGLY:
        return notices
    columns = dict.fromkeys(part for notice in notices for part in dict(notice.facts)["columns"].split(", "))
    return [remark("columns_read_in_many", file=container, count=len(notices), columns=", ".join(columns))]


class Layout:
    """Learns from each batch of records, since those of a JSON file need not share their keys."""

    def __init__(self, opened: OpenFile) -> None:
        self._opened = opened
        self._meanings: dict[str, Meaning | None] = {}
        self._guessed: list[str] = []
        self.plan: list[tuple[str, str]] = []  # (header, field), the best header of each field first
        self.unread: list[str] = []  # those that may yet be about the place
        self.sides: dict[str, str] = {}  # of the compass, for "lat" and "lon", where their headers give one

    def learn(self, rows: Sequence[Cells], headers: Sequence[str] = ()) -> None:
        first_batch = not self._meanings
        seen = dict.fromkeys(headers) | dict.fromkeys(chain.from_iterable(rows))
        for header in seen:
            if header not in self._meanings and len(self._meanings) < _HEADERS_REMEMBERED:
                self._meanings[header] = meaning_of(header)
        if first_batch and seen:
            self._obey_options()
            self._guess_from_values(rows[:_SAMPLE_ROWS])
        known = [(meaning, header) for header, meaning in self._meanings.items() if meaning]
        exact = {meaning.field for meaning, _ in known if meaning.is_exact}
        known.sort(key=lambda pair: pair[0].rank)
        self.plan = [
            (header, meaning.field) for meaning, header in known if meaning.is_exact or meaning.field not in exact
        ]
        planned = dict(self.plan)
        self.unread = [header for header in self._meanings if header not in planned and not is_foreign(header)]
        self.sides = {field: _side_in(header) for header, field in reversed(self.plan) if field in ("lat", "lon")}

    @property
    def has_x_and_y(self) -> bool:
        return any(field == "lon" and name_key(header).startswith("x") for header, field in self.plan)

    def columns(self, rows: Sequence[Cells]) -> tuple[Column, ...]:
        fields = {header: field.removeprefix(FACT) for header, field in self.plan}
        samples = {header: value for cells in reversed(rows[:_SAMPLE_ROWS]) for header, value in cells.items()}
        return tuple(
            Column(
                header=header,
                field=fields.get(header, ""),
                guessed=f"{fields.get(header)}={header}" in self._guessed,
                sample=samples[header][:80],
            )
            for header in self._meanings
            if header in samples
        )

    @property
    def fields(self) -> set[str]:
        return {meaning.field for meaning in self._meanings.values() if meaning}

    def notices(self, rows: Sequence[Cells]) -> list[Remark]:
        filled = {header for cells in rows for header in cells}
        order = {field: index for index, field in enumerate(field_names())}
        used = sorted(
            (pair for pair in self.plan if pair[0] in filled), key=lambda pair: order.get(pair[1], len(order))
        )
        by_field: dict[str, list[str]] = {}
        for header, field in used:
            by_field.setdefault(field.removeprefix(FACT), []).append(header)
        columns = ", ".join(
            field if [name_key(header) for header in headers] == [name_key(field)] else f"{field}={'+'.join(headers)}"
            for field, headers in by_field.items()
        )
        notices = [remark("columns_read", file=self._opened.name, columns=columns)] if columns else []
        if self._guessed:
            notices.append(remark("columns_guessed", file=self._opened.name, columns=", ".join(self._guessed)))
        return notices

    def _obey_options(self) -> None:
        chosen = {self._header_called(header): field for field, header in self._opened.options.columns}
        for header, meaning in self._meanings.items():
            if meaning and meaning.field in chosen.values():
                self._meanings[header] = None
        self._meanings |= {header: None if field == NO_FIELD else Meaning(0, field) for header, field in chosen.items()}

    def _header_called(self, wanted: str) -> str:
        headers = list(self._meanings)
        for header in headers:
            if header == wanted or name_key(header) == name_key(wanted) != "":
                return header
        if wanted.isdecimal() and 1 <= int(wanted[:6]) <= len(headers):
            return headers[int(wanted[:6]) - 1]
        raise self._opened.refusal(f"has no column {wanted!r}. Its columns are: {', '.join(headers[:60])}")

    def _guess_from_values(self, rows: Sequence[Cells]) -> None:
        declined = {self._header_called(header) for field, header in self._opened.options.columns if field == NO_FIELD}
        headers = [header for header in self._meanings if header not in declined]
        held = {header: values for header in headers if (values := [row[header] for row in rows if header in row])}
        self._doubt_headers(held)
        self._read_parts_of_angles(held)
        unread = {header: values for header, values in held.items() if self._meanings[header] is None}
        self._guess_links(unread)
        self._guess_dates(unread)
        self._guess_state(unread)
        if not self.fields & {"lat", "lon", "position", "lon_lat"}:
            self._guess_position(unread)
        if not self.fields & {"address", "street", "place"}:
            addresses = [header for header, values in unread.items() if _most([looks_like_address(v) for v in values])]
            if addresses and not self.fields & set(NAMING_FIELDS):
                self._guess(addresses[0], "address", unread)
                self._guess_name(unread)
        if "name" not in self.fields:
            self._guess_name(unread if self.fields.isdisjoint(NAMING_FIELDS) else self._before_whereabouts(unread))

    def _doubt_headers(self, held: dict[str, list[str]]) -> None:
        """A "date" may be the day on which a row was saved, and a "position" a rank or a job."""
        chosen = {field for field, _ in self._opened.options.columns}
        is_takeout = "google_maps_url" in held
        for header, values in held.items():
            field = meaning.field if (meaning := self._meanings[header]) and meaning.field not in chosen else ""
            if field == "date" and (is_takeout or _most([is_a_log_stamp(value) for value in values])):
                self._meanings[header] = Meaning(0, "saved")
            elif field == "position" and not any(re.search(r"\d.*[^\d].*\d|\+", value[:200]) for value in values):
                is_a_place = name_key(header) in words("places_too") and _is_wordy(values[0])
                self._meanings[header] = Meaning(100, "place") if is_a_place else None

    def _read_parts_of_angles(self, held: dict[str, list[str]]) -> None:
        """Minutes, seconds and sides of the compass may have columns of their own."""
        axes: dict[str, list[str]] = {"lat": [], "lon": [], "": []}
        axis = ""
        for header, values in held.items() if self.fields >= {"lat", "lon"} else ():
            field = meaning.field if (meaning := self._meanings[header]) else ""
            axis = field if field in ("lat", "lon") else axis
            sides = [side_named(value) for value in values]
            is_beside = not field and (bool(axis) or len(name_key(header)) < 3)
            if (field in ("lat", "lon") or is_beside) and _most(list(map(bool, sides))):
                self._meanings[header] = Meaning(0, "lat_side" if {"N", "S"}.intersection(sides) else "lon_side")
            elif field == axis or (is_beside and len([w for w in header_words(header) if w.isalpha()]) == 1):
                axes[axis].append(header)
        for axis in ("lat", "lon"):
            minutes, seconds = (
                [each for each in axes[axis] if has_word(each, part)] for part in ("minutes", "seconds")
            )
            degrees = [each for each in axes[axis] if each not in minutes + seconds and self._meanings[each]]
            if minutes and degrees and _most([_is_whole(value) for value in held[degrees[0]]]):
                self._meanings[minutes[-1]] = Meaning(0, f"{axis}_minutes")
                self._meanings |= {each: Meaning(0, f"{axis}_seconds") for each in seconds[-1:]}

    def _guess_state(self, unread: dict[str, list[str]]) -> None:
        """Codes such as IL or NSW, right after the town."""
        for (_, before), (header, _) in pairwise(list(self._meanings.items())):
            is_code = header in unread and _most([bool(re.fullmatch("[A-Z]{2,3}", value)) for value in unread[header]])
            if is_code and before and before.field == "town" and "state" not in self.fields:
                self._guess(header, "state", unread)

    def _guess_dates(self, unread: dict[str, list[str]]) -> None:
        """Columns of dates count where their headers speak of a day, a start or an end, or where they are a pair."""
        if {"date", "start"} & self.fields and "end" in self.fields:
            return
        dated = [header for header, values in unread.items() if _holds_dates(header, values[:20])]
        is_a_pair = len(dated) == 2 and self.fields.isdisjoint(DATE_FIELDS)
        for header in dated:
            is_a_day = has_word(header, "day") or header.startswith("column ") or header_words(header) & words_for_day()
            has_start = not self.fields.isdisjoint(("date", "start"))
            if has_word(header, "end") or (is_a_pair and has_start and not has_word(header, "start")):
                self._guess(header, "end", unread)
            elif not has_start and (is_a_pair or is_a_day or has_word(header, "start")):
                self._guess(header, "start" if is_a_pair or has_word(header, "start") else "date", unread)

    def _before_whereabouts(self, unread: dict[str, list[str]]) -> dict[str, list[str]]:
        """A table names its subject before it says where that is: "Museum, City"."""
        leading = takewhile(lambda item: not item[1] or item[1].field not in NAMING_FIELDS, self._meanings.items())
        return {header: unread[header] for header, _ in leading if header in unread and not is_foreign(header)}

    def _guess_links(self, unread: dict[str, list[str]]) -> None:
        for header, values in unread.items():
            if _most([bool(marker_in(value) or hint_in(value)) for value in values]):
                self._meanings[header] = Meaning(100, "map_link")

    def _guess_position(self, unread: dict[str, list[str]]) -> None:
        pairs = [header for header, values in unread.items() if _most([_is_a_position(v) for v in values])]
        degrees = [header for header, values in unread.items() if _most([is_fine_degrees(v) for v in values])]
        if pairs:
            self._guess(pairs[0], "position", unread)
        elif len(degrees) == 2 and not self.fields & set(NAMING_FIELDS[2:]):
            self._guess(degrees[0], "lat", unread)
            self._guess(degrees[1], "lon", unread)

    def _guess_name(self, unread: dict[str, list[str]]) -> None:
        variety = {
            header: len(set(values)) for header, values in unread.items() if _most([_is_wordy(v) for v in values])
        }
        varied = [header for header, count in variety.items() if count * 2 > max(variety.values())]
        if varied:
            self._guess(varied[0], "name", unread)

    def _guess(self, header: str, field: str, unread: dict[str, list[str]]) -> None:
        self._meanings[header] = Meaning(0, field)
        self._guessed.append(f"{field}={header}")
        del unread[header]


def _most(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) * 2 > len(verdicts)


def _is_a_position(text: str) -> bool:
    return looks_like_position(text) or bool(shape_in(text) or (" " in text and grid_reference(text)))


def _is_whole(text: str) -> bool:
    return (read_degrees(text) or 0) % 1 == 0


def _holds_dates(header: str, values: Sequence[str]) -> bool:
    if is_foreign(header) or has_word(header, "bookkeeping") or not _most([bool(re.search(r"\d", v)) for v in values]):
        return False
    if _most([value.isdecimal() and 40_000 < int(value[:9]) < 60_000 for value in values]):  # a spreadsheet's days
        return has_word(header, "day") and (has_word(header, "start") or has_word(header, "end"))
    habits = habits_of(values, None)
    return _most([is_a_date(value, habits) and not is_a_log_stamp(value) for value in values])


def _side_in(header: str) -> str:
    """As in "Longitude W" and 南緯. "Longitude (E/W)" and "Longitude (west is negative)" give none."""
    pieces = [header[:2], *header_words(header)] if has_cjk(header) else header_words(header)
    sides = {side for piece in pieces if (side := side_named(piece))}
    return sides.pop() if len(sides) == 1 and not re.search(r"neg|minus|=|[-+]\)", header) else ""


def is_fine_degrees(text: str) -> bool:
    return _FINE_DECIMAL.fullmatch(text) is not None and abs(read_degrees(text) or 0) <= 180


def _is_wordy(text: str) -> bool:
    letters = sum(map(str.isalpha, text[:200]))
    return len(text) < 200 and letters > sum(map(str.isdigit, text)) and not is_web_link(text)
