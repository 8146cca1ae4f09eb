// The numbered list, with its filters. They hide pins too, and send nothing.

import { arePinsToCome, fallsIn, pinsLeft } from "../core/answers.js";
import { button, fill, h } from "../core/dom.js";
import { goal } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { canEdit, state, update } from "../core/store.js";
import { openPlanning } from "../plan/forms.js";
import { count, dayName, monthName, t } from "../words/index.js";
import { card, cardOf } from "./card.js";
import { paged } from "./pages.js";

const SEARCH_FROM = 21;
const MOST_PERIODS = 14;

/** The chosen pin stays chosen for as long as the filters leave it. */
function narrow(filters) {
  update({ ...filters, firstListed: 0, selected: pinsLeft({ ...state, ...filters }).includes(state.selected) ? state.selected : null });
}

/** Days if they are few, else months, else years. */
function periodsOf(pins) {
  const starts = [...new Set(pins.map(({ start }) => start).filter(Boolean))].sort();
  const cut = (length) => [...new Set(starts.map((start) => start.slice(0, length)))];
  const periods = [10, 7].map(cut).find((each) => each.length <= MOST_PERIODS) ?? cut(4);
  const all = [...periods, ...(pins.some(({ start }) => !start) ? ["none"] : [])];
  return all.length > 1 ? all.map((period) => [period, pins.filter((pin) => fallsIn(pin, period)).length]) : [];
}

function periodButton([period, number]) {
  const name = { "": t.allDates, none: t.undated }[period] ?? ({ 10: dayName, 7: monthName }[period.length] ?? String)(period);
  const properties = { type: "button", "data-keep": `on ${period}`, "aria-pressed": period === state.period };
  return h("button", { ...properties, onclick: () => narrow({ period }) }, name, " ", h("span.count", count(number)));
}

function searchBox() {
  const oninput = ({ target }) => narrow({ search: target.value });
  return h("label.search", icon("search"), h("input", { type: "search", value: state.search, placeholder: t.filter, "aria-label": t.filter, "data-keep": "search", oninput }));
}

export function placeList() {
  const list = paged("cards", (pin) => card(pin), (first) => (state.firstListed = first));
  const nothing = h("p.nothing");
  const canPlan = canEdit() && ["search", "locate"].includes(goal()) && state.pins.length > 1;
  const plan = canPlan && button("route", t.planThese, () => openPlanning(pinsLeft(state)));
  const box = (state.pins.length >= SEARCH_FROM || state.search) && searchBox();
  function showAll() {
    if (box) box.lastChild.value = "";
    narrow({ search: "", period: "" });
  }
  const strip = h("div.pills", { role: "group", "aria-label": t.filterByDate });
  let [pins, periods] = [null, []];
  function drawAround(left) {
    if (pins !== state.pins) [pins, periods] = [state.pins, periodsOf(state.pins)];
    fill(strip, periods.length > 0 && [["", pins.length], ...periods].map(periodButton));
    strip.hidden = !periods.length;
    fill(nothing, arePinsToCome(state) ? t.noMatchYet : t.noMatch, " ", h("button.link", { type: "button", onclick: showAll, "data-keep": "show all" }, t.showAll));
    nothing.hidden = left.length > 0;
    if (plan) plan.disabled = arePinsToCome(state);
    return left;
  }
  function refresh() {
    const left = drawAround(pinsLeft(state));
    list.show(left, state.printing ? 0 : state.selected ? left.indexOf(state.selected) : state.firstListed);
  }
  refresh();
  return {
    node: h("div", (box || plan) && h("div.list-tools", box, plan), strip, list.node, nothing),
    refresh,
    grow: () => list.grow(drawAround(pinsLeft(state))),
    reveal: (pin) => cardOf(pin) || refresh(),
  };
}
