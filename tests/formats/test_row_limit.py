"""A file of too many rows is refused before its first rows are read as places."""

import io
import json
import zipfile

import pytest

from benchmarks.refusals import FORMS, written
from geoagent.domain.errors import TooManyRowsError
from geoagent.formats import limits
from geoagent.formats.readers import read_documents

MOST = 250


@pytest.fixture(autouse=True)
def _short_documents(monkeypatch):
    monkeypatch.setattr(limits, "LISTINGS_PER_DOCUMENT", 100)


def documents(data, name):
    return read_documents(io.BytesIO(data), name, most_rows=MOST)


@pytest.mark.parametrize("form", FORMS)
def test_each_format_takes_the_most_and_refuses_more_at_once(tmp_path, form):
    most, more = (written(tmp_path, form, count).read_bytes() for count in (MOST, MOST + 40))
    assert MOST - 1 <= sum(each.rows for each in documents(most, f"places.{form}")) <= MOST
    with pytest.raises(TooManyRowsError):
        next(documents(more, f"places.{form}"))


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("cp932", "\r")])
def test_rows_are_counted_however_they_are_written(encoding, line_end):
    table = line_end.join(["名称,緯度,経度", *["東京の水車小屋,35.1,139.2"] * 2 * MOST])
    with pytest.raises(TooManyRowsError):
        next(documents(table.encode(encoding), "places.csv"))


def test_the_readings_under_one_place_are_no_rows():
    station = {"name": "Mill", "lat": 60.1, "lon": 24.9, "readings": [{"level": n} for n in range(2 * MOST)]}
    assert sum(each.rows for each in documents(json.dumps(station).encode(), "mill.json")) == 1


def test_the_files_of_an_archive_count_together_and_none_is_skipped_for_it(tmp_path):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        for form in ("csv", "kml"):
            writer.write(written(tmp_path, form, MOST - 1), f"places.{form}")
    with pytest.raises(TooManyRowsError, match=r"both\.zip"):
        list(documents(archive.getvalue(), "both.zip"))
