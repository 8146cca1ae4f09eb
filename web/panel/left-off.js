// What is not on the map, why, and the way to put it there.

import { button, fill, h } from "../core/dom.js";
import { add, goal, named, onPin, pinOf } from "../core/edits.js";
import { canEdit, state, update } from "../core/store.js";
import { edit } from "../core/thread.js";
import { inWebWords } from "../core/wording.js";
import { openMenu } from "../dialogs/menu.js";
import { dayChoices } from "../plan/menus.js";
import { count, t } from "../words/index.js";
import { paged } from "./pages.js";

/** What the user removed is among the excluded too, and is listed once. */
function leftOffIn({ dropped, unplaced, excluded }) {
  const removed = new Set(dropped.map(({ id }) => id));
  return { removed: dropped, unplaced: [...unplaced], excluded: excluded.filter(({ id }) => !removed.has(id)) };
}

/** With those of a long answer that have yet to come. */
export function leftOffCounts(answer) {
  const [{ removed, excluded }, { totals }] = [leftOffIn(answer), answer];
  const isWhole = !totals || answer.excluded.length === totals.excluded;
  return { removed: removed.length, unplaced: totals?.unplaced ?? answer.unplaced.length, excluded: isWhole ? excluded.length : totals.excluded - removed.length };
}

function toTheDay({ id, name }, { currentTarget }) {
  const visit = (on) => edit(add({ kind: "visit", place: id ? pinOf({ id }) : named(name), on, held: true }));
  openMenu(currentTarget, t.addNamed(name), [["spark", t.whereItFits, () => visit(null)], ...dayChoices(visit)]);
}

const action = (symbol, label, item, act) => button(symbol, label, act, "", { "aria-label": `${label}: ${item.name}` });

const ACTIONS = {
  removed: (item) => action("undo", t.restore, item, () => edit(onPin("restore", item))),
  unplaced: (item) => item.id && goal() === "search" && action("pin", t.placeIt, item, () => update({ placing: item, selected: null })),
  excluded: (item) => goal() === "trip" && action("plus", t.add, item, (event) => toTheDay(item, event)),
};

function group(kind, answer) {
  const row = (item) => {
    const name = (state.shown.reading?.language === "ja" && item.local_name) || item.name;
    const about = h("div", h("b.name", name), item.reason && h("p", inWebWords(item.reason)), item.source && h("cite", t.sourceName(item.source)));
    return h("li", about, canEdit() && ACTIONS[kind](item));
  };
  const [list, heading] = [paged("set-aside", row), h("h3.overline")];
  function grow() {
    list.grow(leftOffIn(answer)[kind]);
    fill(heading, `${t[kind]} · ${count(leftOffCounts(answer)[kind])}`);
  }
  grow();
  return { node: h(`section.${kind}`, heading, list.node), grow };
}

export function leftOff(answer) {
  const groups = Object.entries(leftOffCounts(answer)).flatMap(([kind, number]) => (number > 0 ? group(kind, answer) : []));
  const grow = () => groups.forEach((each) => each.grow());
  return { node: h("div.left-off", groups.map(({ node }) => node)), grow, refresh: grow };
}
