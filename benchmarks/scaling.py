"""The whole of `geoagent map` and `geoagent library add` on a CSV file, and on one of a tenth of the rows.

python -m benchmarks.scaling [ROWS] [--against FOLDER]

FOLDER holds the source of another version, such as `git archive 7239830` gives.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.lists import Cost, cost_of_geoagent, written


def show(work: str, count: int, cost: Cost) -> None:
    print(
        f"{work:14}{count:9,} rows{cost.seconds:7.1f} s{cost.megabytes:7.0f} MB{cost.stored_megabytes:7.1f} MB stored"
    )


def main(count: int, other: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, small, large = (written(Path(folder, f"{n}.csv"), n, seed=n) for n in (10, count // 10, count))
        cost_of_geoagent("map", few)  # compiles the indexes
        print("targets for mapping 100,000 rows: 500 MB, 40 MB stored, and 0.2 of the time of 7239830")
        for work in ("library add", "map"):
            tenth, whole = (cost_of_geoagent(*work.split(), table) for table in (small, large))
            show(work, count // 10, tenth)
            show(work, count, whole)
            time, memory = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
            print(f"  {time:.1f} times the time and {memory:.1f} times the memory (target: at most 11)")
        if other:
            cost_of_geoagent("map", few, source=other)
            show(other.name, count, theirs := cost_of_geoagent("map", large, source=other))
            show("map, again", count, again := cost_of_geoagent("map", large))  # a machine's pace drifts
            print(f"  ours takes {(whole.seconds + again.seconds) / 2 / theirs.seconds:.2f} of its time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=100_000)
    parser.add_argument("--against", type=lambda folder: Path(folder).resolve())
    arguments = parser.parse_args()
    main(arguments.rows, arguments.against)
