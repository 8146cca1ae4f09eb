"""CPU time of `GeoAgent.geoparse` beside flashgeotext, which finds names and resolves nothing.

python -m benchmarks.geoparsing DATA_DIR

DATA_DIR holds the English corpora as JSON Lines of {"id", "lang", "text"}, or a folder `geoparse` that does.
Each round starts both afresh, and they take turns on each document.
"""

import gc
import json
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from flashgeotext.geotext import GeoText

from benchmarks.timing import cpu_seconds
from geoagent import GeoAgent

TARGET = 1
ROUNDS = 3
OPENING = "From Leeds to Lyon."  # opens the indexes

Parse = Callable[[str], object]


def read_texts(folder: Path, language: str) -> list[str]:
    lines = (line for path in sorted(folder.glob("*.jsonl")) for line in path.read_text(encoding="utf-8").split("\n"))
    return [record["text"] for record in map(json.loads, filter(None, lines)) if record["lang"] == language]


@contextmanager
def new_agent() -> Iterator[GeoAgent]:
    with tempfile.TemporaryDirectory() as home, GeoAgent(home=home, offline=True, model="") as agent:
        yield agent


def in_turns(parsers: Sequence[Parse], texts: Sequence[str]) -> list[float]:
    times = [[cpu_seconds(partial(parse, text)) for parse in parsers] for text in texts]
    return list(map(sum, zip(*times, strict=True)))


def one_round(texts: Sequence[str]) -> dict[str, list[float]]:
    with new_agent() as agent:
        peers: list[GeoText] = []
        loading = [cpu_seconds(lambda: agent.geoparse(OPENING)), cpu_seconds(lambda: peers.append(GeoText()))]
        gc.collect()  # or the full collection that the peer's loading has made due is charged to whoever is next
        first, again = (in_turns((agent.geoparse, peers[0].extract), texts) for _ in range(2))
    both = list(map(sum, zip(loading, first, strict=True)))
    return {"the first pass": first, "with loading": both, "the same texts again": again}


def main(folder: Path) -> None:
    folder = folder / "geoparse" if (folder / "geoparse").is_dir() else folder
    texts = read_texts(folder, "en")
    if not texts:
        sys.exit(f"{folder} holds no English documents.")
    rounds = [one_round(texts) for _ in range(ROUNDS)]
    print(f"{len(texts)} documents, CPU s      geoagent  flashgeotext  ratio (target: at most {TARGET})")
    for label in rounds[0]:
        own, peer = map(statistics.median, zip(*(each[label] for each in rounds), strict=True))
        print(f"{label:26}{own:8.2f}{peer:14.2f}{own / peer:7.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
