"""The web app in Chromium: dragging a stop of a week's plan, and filtering and scrolling a list of 10,000 places.

The page's time is the CPU time of its main thread, so what else the machine does counts only in the wall time.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tests.browser import open_chromium, open_tab
from tests.serving import Served
from tests.web.driver import App, middle, table
from tests.web.wishes import interest, where

PLACES, REPEATS, FRAMES = 10_000, 5, 60
WEEK = {"goal": "trip", "wishes": [where("Tokyo", days=4), where("Kyoto", days=3), interest("temple")]}
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
# Polling for it would be counted as the page's own work.
_NEXT_ANSWER = """void (window.nextAnswer = new Promise((done) => {
    const node = document.getElementById("conversation");
    const before = node.dataset.answer;
    new MutationObserver(() => node.dataset.answer !== before && done()).observe(node, { attributes: true });
}))"""
_SCROLL = """async ([selector, frames]) => {
    for (let frame = 0; frame < frames; frame++) {
        document.querySelector(selector).scrollBy(0, 60);
        await new Promise(requestAnimationFrame);
    }
}"""
# The pins are redrawn in a pause of the typing. On a busy machine that would fall into the time of the key.
_HOLD_THE_PINS = """void ((later) => {
    window.setTimeout = (act, ms, ...more) => (ms === 250 ? void (window.held = act) : later(act, ms, ...more));
})(window.setTimeout)"""
_EVERY_CARD = """(count) => {
    const [list, card] = [document.querySelector(".cards"), document.querySelector(".card")];
    const cards = Array.from({ length: count }, () => card.cloneNode(true));
    cards.forEach((each, at) => (each.querySelector(".name").textContent = `Place ${at}`));
    list.replaceChildren(...cards);
    const box = document.querySelector(".search input");
    box.oninput = () => cards.forEach((each) => (each.hidden = !each.textContent.includes(box.value)));
}"""


class Cost(NamedTuple):
    page: float
    server: float
    wall: float


class Meter:
    def __init__(self, app: App, server: Served) -> None:
        self._app, self._server = app, server
        self._tools = app.page.context.new_cdp_session(app.page)
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def _now(self) -> Cost:
        metrics = {each["name"]: each["value"] for each in self._tools.send("Performance.getMetrics")["metrics"]}
        ticks = Path(f"/proc/{self._server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return Cost(metrics["TaskDuration"], sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), time.perf_counter())

    def of(self, act: Callable[..., Any], *given: Any) -> Cost:
        before = self._now()
        act(*given)
        self._app.page.evaluate(_PAINTED)
        return Cost(*(now - then for now, then in zip(self._now(), before, strict=True)))


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def time_the_drag(app: App, meter: Meter, server: Served) -> None:
    def plan() -> Any:
        return server.client().post("/v1/maps", json={"request": WEEK}).json()

    def let_go() -> None:
        app.page.mouse.up()
        app.page.evaluate("window.nextAnswer")

    app.page.goto(f"{server.url}#{plan()['thread']}")
    app(".day").first.wait_for()
    drops, mouse = [], app.page.mouse
    for day in [at for at, stops in enumerate(app.days()) if len(stops) > 1][:REPEATS]:
        first, second = (app(".day").nth(day).locator(".card").nth(at) for at in (0, 1))
        second.evaluate("(node) => node.scrollIntoView({block: 'center'})")
        mouse.move(*middle(first))
        mouse.down()
        mouse.move(*middle(second, 0.9), steps=3)
        app(".ghost").wait_for()
        app.page.evaluate(_NEXT_ANSWER)
        drops.append(meter.of(let_go))
    drop, afresh = median(drops), median([meter.of(plan) for _ in range(3)])
    print(f"a drop, to the new times on screen: {drop.server + drop.page:.2f} s of CPU (target: under 1)")
    print(f"  {drop.server:.2f} s on the server, {drop.page:.2f} s in the page; {drop.wall:.2f} s of wall time")
    print(f"  planning the week afresh: {afresh.server:.2f} s, {afresh.server / drop.server:.1f} times as long")


def time_the_list(app: App, meter: Meter) -> None:
    def filtering_and_scrolling() -> tuple[float, float]:
        frame = meter.of(app.page.evaluate, _SCROLL, ["#scroller", FRAMES]).page / FRAMES
        app(".search input").focus()
        keys = [meter.of(app.page.keyboard.press, key) for key in (*"987", *["Backspace"] * 3)]
        return 1000 * median(keys).page, 1000 * frame

    app.press("newThread")
    rows = [(f"Place {at}", 36 + at % 100 / 100, 138.5 + at // 100 / 100) for at in range(PLACES)]
    app.map_file(table(*rows, header=("name", "lat", "lon")))
    app("#arriving:empty").wait_for(state="attached")
    app("#map[aria-busy=false]").wait_for()
    app.page.evaluate(_HOLD_THE_PINS)
    key, frame = filtering_and_scrolling()
    pins = 1000 * meter.of(app.page.evaluate, "void window.held()").page
    app.page.evaluate(_EVERY_CARD, PLACES)
    app.page.evaluate(_PAINTED)
    plain_key, plain_frame = filtering_and_scrolling()
    print(f"{PLACES:,} places, a key in the filter: {key:.0f} ms (target: under 100)")
    print(f"  with every card in the page: {plain_key:.0f} ms, {plain_key / key:.1f} times as long")
    print(f"  redrawing all the pins, once the typing pauses: {pins:.0f} ms")
    print(f"{PLACES:,} places, a frame of scrolling: {frame:.1f} ms (target: under 16)")
    print(f"  with every card in the page: {plain_frame:.1f} ms, {plain_frame / frame:.1f} times as long")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        Served(Path(home)) as server,
        open_chromium() as browser,
        open_tab(browser) as tab,
    ):
        app = App(tab)
        app.page.set_default_timeout(300_000)
        app.page.goto(server.url)
        app.wait_until_ready()
        meter = Meter(app, server)
        time_the_drag(app, meter, server)
        time_the_list(app, meter)
    print(f"load of the machine, over five minutes: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
