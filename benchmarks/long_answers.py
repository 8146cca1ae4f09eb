"""A server's peak of memory while it sends a long map, on Linux.

python -m benchmarks.long_answers [ROWS]

The map and a correction of it are made first. Each request then goes to a new server, which has neither in memory.
"""

import re
import sys
import tempfile
from pathlib import Path

from benchmarks.lists import written
from geoagent.settings import load_settings
from tests.serving import Served


def peak_megabytes(server: Served) -> float:
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{server.process.pid}/status").read_text())
    return int(peak[1]) * 1024 / 1e6 if peak else 0.0


def two_answers(server: Served, table: Path) -> tuple[str, str]:
    with server.client() as client:
        file = client.post("/v1/files?name=places.csv", content=table.read_bytes()).json()["id"]

        def answer(**asked: object) -> str:
            started = client.post("/v1/maps", json={"thread": "long", **asked}, headers={"Prefer": "respond-async"})
            client.get(started.json()["links"]["events"], params={"first_page": True}).raise_for_status()
            return str(started.json()["id"])

        return answer(files=[file]), answer(question="drop 3")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = Served(Path(folder, "home"), cache=load_settings().cache, model="")
        with server:
            first, second = two_answers(server, written(Path(folder, "places.csv"), count, seed=count))
        print(f"{count:,} rows")
        for name, method, path in (
            ("events", "GET", f"{first}/events"),
            ("changes", "GET", f"{second}/changes?since={first}"),
            ("refresh", "POST", f"{first}/refresh"),
        ):
            with server, server.client() as client:
                idle = peak_megabytes(server)
                with client.stream(method, f"/v1/maps/{path}") as response:
                    sent = sum(map(len, response.raise_for_status().iter_bytes()))
                print(f"{name:8}{peak_megabytes(server):5.0f} MB, from {idle:.0f} MB at rest; {sent / 1e6:.0f} MB sent")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
