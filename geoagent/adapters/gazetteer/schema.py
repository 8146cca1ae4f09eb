"""The layout of the index. A change here, in `places` or in `lexicon` needs a new index format number in `__init__`."""

from collections.abc import Mapping

from geoagent.adapters.gazetteer.tables import CREDITS
from geoagent.domain.locations import Precision
from geoagent.ports.gazetteer import Kind

SOURCES = tuple(CREDITS)  # containers come before what lies in them
LAYER_OF_KIND: Mapping[Kind, int] = {"town": 0, "ward": 0, "station": 1, "district": 2}
PRECISION_OF_KIND: Mapping[str, Precision] = {
    "country": "country",
    "region": "region",
    "province": "region",
    "county": "region",
    "feature": "region",
    "town": "town",
    "ward": "town",
    "former": "town",
    "district": "district",
    "station": "station",
}
BAND = 50  # the height of a band of `spots`; coordinates are thousandths of a degree throughout

SCHEMA = """
CREATE TEMP TABLE places (
    row INTEGER PRIMARY KEY,
    id TEXT,  -- NULL where it is the parent's id, a slash and the local name
    kind TEXT, name TEXT, local_name TEXT, lat INTEGER, lon INTEGER, parent INTEGER, population INTEGER,
    fame INTEGER,  -- prominence in hundredths
    extent INTEGER,  -- in hundreds of metres
    timezone TEXT,  -- empty where it is the parent's
    source INTEGER
);
CREATE TABLE counts (places INTEGER);
CREATE TABLE ids (id TEXT PRIMARY KEY, row INTEGER) WITHOUT ROWID;
CREATE TABLE large_towns (
    population INTEGER, lat INTEGER, lon INTEGER, row INTEGER, PRIMARY KEY (population DESC, lat, lon, row)
) WITHOUT ROWID;
CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID;  -- their senses are in the lexicon
CREATE TEMP TABLE new_names (key TEXT, place INTEGER, form TEXT);
CREATE TEMP TABLE names (key TEXT, place INTEGER, form TEXT, fame INTEGER, PRIMARY KEY (key, place)) WITHOUT ROWID;
CREATE TABLE spots (
    layer INTEGER, band INTEGER, lon INTEGER, place INTEGER, lat INTEGER, population INTEGER,
    PRIMARY KEY (layer, band, lon, place)
) WITHOUT ROWID;
CREATE TEMP TABLE twins (row INTEGER PRIMARY KEY);  -- towns that have a namesake in their province
CREATE TABLE members (region TEXT, position INTEGER, place INTEGER, PRIMARY KEY (region, position)) WITHOUT ROWID;
CREATE TABLE famous (length INTEGER, key TEXT, PRIMARY KEY (length, key)) WITHOUT ROWID;
"""
