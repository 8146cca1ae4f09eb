"""Every speed benchmark, each in a process of its own.

python -m benchmarks [DATA_DIR]

DATA_DIR holds the folders `geoparse`, `optw` and `requests`. Without it, the benchmarks that read them are left out.
"""

import subprocess
import sys
from pathlib import Path

SELF_CONTAINED = (
    "trips",
    "questions",
    "starting",
    "page",
    "library",
    "scaling",
    "refusals",
    "long_answers",
    "reading",
    "fetching",
    "workers",
    "costs",
    "web",
)
WITH_DATA = {"geoparsing": "geoparse", "orienteering": "optw", "messages": "requests"}


def main(data: Path | None) -> int:
    runs = [[name] for name in SELF_CONTAINED]
    if data:
        runs += [[name, str(data / folder)] for name, folder in WITH_DATA.items()]
    failed = []
    for name, *arguments in runs:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=False).returncode:
            failed.append(name)
    if not data:
        print(f"\nLeft out for want of data: {', '.join(WITH_DATA)}. Give it with make bench DATA=folder.")
    if failed:
        print(f"\nThese did not run to their end: {', '.join(failed)}.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else None))
