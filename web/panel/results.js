// The answer on show, under three tabs.

import { filesOf, pinCount } from "../core/answers.js";
import { byId, fill, h } from "../core/dom.js";
import { state, update, watch } from "../core/store.js";
import { timetable } from "../plan/timetable.js";
import { count, t } from "../words/index.js";
import { linkCardsToPins } from "./card.js";
import { leftOff, leftOffCounts } from "./left-off.js";
import { lists } from "./lists.js";
import { placeList } from "./places.js";
import { reasoning } from "./reasoning.js";
import { tabList } from "./tabs.js";

function tabsOf({ shown, pins }) {
  const missing = Object.values(leftOffCounts(shown)).reduce((sum, each) => sum + each);
  const counted = (name, number) => [name, " ", h("span.count", count(number))];
  return [
    (pins.length || shown.itinerary) && { id: "places", label: counted(shown.itinerary ? t.timetable : t.places, pinCount(shown)) },
    missing && { id: "left-off", label: counted(t.leftOff, missing) },
    filesOf(shown).length && { id: "lists", label: t.yourList },
    (shown.steps.length || shown.program) && { id: "how", label: t.how },
  ].filter(Boolean);
}

function cautions({ cautions: notices }) {
  return notices.length > 0 && h("section.cautions", h("h3.overline", t.goodToKnow), h("ul.notes", notices.map((notice) => h("li", notice))));
}

function credits({ places }) {
  return places.credits?.length > 0 && h("p.credits", `${t.sources}: ${places.credits.map(t.sourceName).join(" · ")}`);
}

export function mountResults() {
  let views = {}; // kept while the answer is on show, so that an edit to its program outlasts a look at the list
  let drawn = null;
  const make = {
    places: () => (state.shown.itinerary ? timetable : placeList)(),
    "left-off": () => leftOff(state.shown),
    lists: () => lists(state.shown),
    how: () => reasoning(state.shown),
  };
  watch(["language", "shown", "viewing"], () => (views = {}));
  watch(["printing"], () => delete views.places);
  watch(["language", "shown", "viewing", "printing", "tab"], ({ shown, tab, printing }) => {
    const tabs = shown ? tabsOf(state) : [];
    document.body.classList.toggle("explaining", tab === "how");
    if (!tabs.length) return fill(byId("results"), (drawn = null));
    const { id } = tabs.find((each) => each.id === tab && !printing) ?? tabs[0];
    drawn = views[id] ??= make[id]();
    const pillsAt = document.querySelector(".pills")?.scrollLeft;
    const panel = h("div", drawn.node, id === "places" && [cautions(shown), credits(shown)]);
    fill(byId("results"), tabList("tabs", t.results, tabs, id, (to) => update({ tab: to }), panel), panel);
    const pills = document.querySelector(".pills");
    const chosenAt = pills?.querySelector("[aria-selected=true], [aria-pressed=true]")?.offsetLeft ?? 0;
    pills?.scrollTo(state.keepsView && pillsAt !== undefined ? pillsAt : chosenAt - pills.offsetWidth / 2, 0);
  });
  watch(["search", "period", "day", "tab"], () => drawn?.refresh?.());
  watch(["arriving"], () => drawn?.grow?.());
  watch(["selected"], ({ selected }) => selected && drawn?.reveal?.(selected));
  watch(["run"], ({ run }) => Object.assign(byId("results"), { inert: Boolean(run && !run.quiet), ariaBusy: String(Boolean(run)) }));
  linkCardsToPins();
}
