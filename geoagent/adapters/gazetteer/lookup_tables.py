"""The statements that derive the index's look-up tables from its places and their names."""

from geoagent.adapters.gazetteer.lexicon import FORMS, KINDS
from geoagent.adapters.gazetteer.schema import BAND, LAYER_OF_KIND

FAMOUS = 4.8  # the prominence from which a misspelt name is still recognised
_LAYER = " ".join(f"WHEN '{kind}' THEN {number}" for kind, number in LAYER_OF_KIND.items())
_OTHER_NAME_PENALTY = 150  # in hundredths, like `fame`
_SEAT_LEAD = 60
_LARGEST_IN_A_CELL = 1500  # in hundreds of metres, like `extent`
_EAST_ASIA = "SELECT row FROM places WHERE id IN ('country:CN', 'country:JP', 'country:KR', 'country:TW')"
_FAME = f"ifnull(names.fame, places.fame - (form = 'other') * {_OTHER_NAME_PENALTY})"


def _numbered(column: str, values: tuple[str, ...]) -> str:
    return f"""CASE {column} {" ".join(f"WHEN '{value}' THEN {at}" for at, value in enumerate(values))} END"""


PLACES = (
    "INSERT OR IGNORE INTO names SELECT *, NULL FROM new_names WHERE key != '' ORDER BY key, place, rowid",
    "DROP TABLE new_names",
    f"""INSERT INTO spots SELECT CASE kind {_LAYER} END AS layer, (lat + 90000) / {BAND} AS band, lon, row, lat,
        population FROM places WHERE layer IS NOT NULL ORDER BY layer, band, lon, row""",
    "CREATE INDEX countries ON places (id) WHERE kind = 'country'",
    """INSERT INTO large_towns SELECT population, lat, lon, row FROM places WHERE kind = 'town' AND population >= 2000
        ORDER BY population DESC, lat, lon, row""",
)

SENSES = (
    "INSERT INTO counts SELECT max(row) FROM places",
    "INSERT INTO ids SELECT id, row FROM places WHERE id IS NOT NULL ORDER BY id",
    "CREATE TEMP TABLE zones (row INTEGER PRIMARY KEY, grandparent, province, country, cell, shifted_cell)",
    f"""INSERT INTO zones SELECT a.row, ifnull(b.parent, 0),
        CASE 'province' WHEN a.kind THEN a.row WHEN b.kind THEN b.row WHEN c.kind THEN c.row WHEN d.kind THEN d.row
        ELSE 0 END,
        CASE WHEN a.kind = 'country' THEN a.row ELSE coalesce(nullif(d.parent, 0), d.row, c.row, b.row, 0) END,
        iif(a.kind = 'country' OR a.extent > {_LARGEST_IN_A_CELL}, 0, cell_at(a.lat / 1e3, a.lon / 1e3, FALSE)),
        iif(a.kind = 'country' OR a.extent > {_LARGEST_IN_A_CELL}, 0, cell_at(a.lat / 1e3, a.lon / 1e3, TRUE))
        FROM places a LEFT JOIN places b ON b.row = a.parent LEFT JOIN places c ON c.row = b.parent
        LEFT JOIN places d ON d.row = c.parent""",
    """INSERT INTO twins SELECT row FROM (
            SELECT row, count() OVER (PARTITION BY province, name) AS alike
            FROM places JOIN zones USING (row) WHERE kind = 'town'
        ) WHERE alike > 1""",
    # Chinese characters and hangul are the own scripts of East Asia's cities, and mere translations of far provinces.
    f"""UPDATE names SET form = iif(kind = 'town', 'short', 'other') FROM places JOIN zones USING (row)
        WHERE row = place AND key >= '一' AND key < char(0xFFFF) AND iif(
            country IN ({_EAST_ASIA}),
            kind = 'town' AND form = 'other' AND population > 300000,
            kind IN ('province', 'county') AND key < '가'
        )""",
    # The name of a province, said alone, usually means the town it is named after: Osaka and New York, not Oklahoma.
    f"""UPDATE names SET fame = seat.fame FROM (
            SELECT a.key, area.row, min(area.fame, max(town.fame) - {_SEAT_LEAD}) AS fame
            FROM names a CROSS JOIN places area ON area.row = a.place
            CROSS JOIN names b ON b.key = a.key CROSS JOIN places town ON town.row = b.place
            CROSS JOIN zones ON zones.row = town.row
            WHERE area.kind IN ('province', 'county') AND a.form IN ('main', 'short') AND town.kind = 'town'
            AND b.form != 'other'
            AND area.row IN (town.parent, zones.province) AND iif(
                area.id LIKE 'jp:%',
                town.population > 150000 AND abs(town.lat - area.lat) + abs(town.lon - area.lon) < 150,
                town.population >= area.population / 4 OR (b.form = 'main' AND area.extent < 1200)
            ) GROUP BY a.key, area.row
        ) AS seat WHERE names.key = seat.key AND names.place = seat.row""",
    "INSERT INTO keys SELECT DISTINCT key FROM names",
    f"""INSERT OR IGNORE INTO famous SELECT length(key), key FROM names CROSS JOIN places ON row = place
        WHERE length(key) >= 4 AND key < 'zzzz' AND form NOT IN ('demonym', 'code') AND {_FAME} >= {FAMOUS * 100}""",
)

SENSES_BY_KEY = f"""SELECT CAST(key AS BLOB), CAST(round({_FAME}) AS INTEGER), {_numbered("kind", KINDS)},
    {_numbered("form", FORMS)}, place, parent, grandparent, province, country, cell, shifted_cell
    FROM names CROSS JOIN places ON places.row = place CROSS JOIN zones ON zones.row = place ORDER BY key, place"""
