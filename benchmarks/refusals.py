"""What it costs `geoagent map` to refuse a file with a fifth more rows than one map takes, in each format.

python -m benchmarks.refusals [NAME...]
"""

import gzip
import json
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.lists import cost_of_geoagent
from geoagent.domain.sizes import MOST_ROWS

Row = Callable[[str, str, str], str]  # from a name, a latitude and a longitude

_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def _object(name: str, lat: str, lon: str) -> str:
    return f'{{"name":{json.dumps(name)},"lat":{lat},"lon":{lon}}}'


def _feature(name: str, lat: str, lon: str) -> str:
    point = f'{{"type":"Point","coordinates":[{lon},{lat}]}}'
    return f'{{"type":"Feature","properties":{{"name":{json.dumps(name)}}},"geometry":{point}}}'


def _sheet_row(*cells: str) -> str:
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells) + "</row>"


# What stands before the rows, a row, what stands between two, and what after them.
FORMS: dict[str, tuple[str, Row, str, str]] = {
    "csv": ("name,lat,lon\n", "{},{},{}".format, "\n", "\n"),
    "csv.gz": ("name,lat,lon\n", "{},{},{}".format, "\n", "\n"),
    "txt": ("", "- {}".format, "\n", "\n"),
    "jsonl": ("", _object, "\n", "\n"),
    "json": ("[", _object, ",", "]"),
    "geojson": ('{"type":"FeatureCollection","features":[', _feature, ",", "]}"),
    "kml": (
        "<kml><Document>",
        "<Placemark><name>{0}</name><Point><coordinates>{2},{1}</coordinates></Point></Placemark>".format,
        "",
        "</Document></kml>",
    ),
    "gpx": ("<gpx>", '<wpt lat="{1}" lon="{2}"><name>{0}</name></wpt>'.format, "", "</gpx>"),
    "xml": ("<rows>", "<row><name>{}</name><lat>{}</lat><lon>{}</lon></row>".format, "", "</rows>"),
    "xlsx": (
        f'<worksheet xmlns="{_SPREADSHEET}"><sheetData>{_sheet_row("name", "lat", "lon")}',
        _sheet_row,
        "",
        "</sheetData></worksheet>",
    ),
}


def written(folder: Path, form: str, count: int) -> Path:
    path, (before, row, between, after) = folder / f"places.{form}", FORMS[form]
    rows = (row(f"Mill {n}", f"{60 + n % 997 / 1e4:.4f}", f"{24 + n % 991 / 1e4:.4f}") for n in range(count))
    text = before + between.join(rows) + after
    if form == "xlsx":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            for name, part in _workbook(text):
                book.writestr(name, part)
    else:
        path.write_bytes(gzip.compress(text.encode(), 1) if form.endswith(".gz") else text.encode())
    return path


def _workbook(sheet: str) -> Iterator[tuple[str, str]]:
    def relation(kind: str, target: str) -> str:
        one = f'<Relationship Id="r1" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{_PACKAGE}">{one}</Relationships>'

    sheets = '<sheets><sheet name="Places" sheetId="1" r:id="r1"/></sheets>'
    yield "_rels/.rels", relation("officeDocument", "xl/workbook.xml")
    yield "xl/workbook.xml", f'<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_RELATIONS}">{sheets}</workbook>'
    yield "xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")
    yield "xl/worksheets/sheet1.xml", sheet


def main(forms: list[str]) -> None:
    count = MOST_ROWS * 6 // 5
    for form in forms or FORMS:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
            # Written by another process, since a child's peak of memory starts from its parent's.
            path = apart.submit(written, Path(folder), form, count).result()
            cost = cost_of_geoagent("map", path, status=2)
            size = path.stat().st_size / 1e6
        print(f"{form:8}{count:,} rows in {size:3.0f} MB: refused in {cost.seconds:4.1f} s and {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
