// A trip, with a tab for each day. The chosen day is also the one on the map.

import { dayColour } from "../core/answers.js";
import { button, fill, h, iconButton, link } from "../core/dom.js";
import { dayNumber, goal, onPin, visitTo, wishesOf } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { canEdit, state, update } from "../core/store.js";
import { edit } from "../core/thread.js";
import { dayLabel, openWish } from "../dialogs/wish.js";
import { card } from "../panel/card.js";
import { tabList } from "../panel/tabs.js";
import { dayName, t } from "../words/index.js";
import { changesSince } from "./changes.js";
import { allowDragging } from "./drag.js";
import { openDayHours, openStopTime } from "./forms.js";
import { moveDay, nudgeStop, openDayMenu, openStopMenu } from "./menus.js";
import { openSuggestions } from "./suggestions.js";

const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1 };
const MOST_DAYS_SPELT_OUT = 3; // on their tabs, so that a week fits in one row
const FIXTURE_SYMBOLS = { arrival: "flight", departure: "flight", transfer: "train", booking: "ticket" };

const canPlan = () => canEdit() && goal() === "trip";
const span = (start, end) => (start === end ? start : `${start}–${end}`);

function legRow(leg) {
  if (!leg) return null;
  const minutes = Math.max(1, Math.round(leg.minutes));
  const way = t.leg(minutes, t.modes[leg.mode] ?? leg.mode, leg.km.toFixed(1), leg.estimated);
  const water = leg.over_water ? t.overWater : leg.may_cross_water ? t.mayCrossWater : "";
  return h("li.leg", link(leg.transit_link, water ? `${way} · ${water}` : way));
}

/** It is dragged, or moved by the arrow keys. */
function handle(keep, name, step) {
  const onkeydown = (event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    step(KEY_STEPS[event.key]);
  };
  return h("button.icon-button.handle", { type: "button", "data-keep": `handle ${keep}`, title: t.dragOrArrows, "aria-label": `${name}: ${t.dragOrArrows}`, onkeydown }, icon("grip"));
}

function stopCard(timed, changes) {
  const pin = state.pins[timed.number - 1];
  const [times, change, wish] = [span(timed.arrive, timed.leave), changes.get(pin.id), visitTo(pin)];
  const stop = { ...timed, booked: wish?.booked ?? timed.booked }; // the timetable's also covers a time that was merely set
  const clock = { type: "button", "data-keep": `time ${pin.id}`, "aria-label": `${times}, ${pin.name}: ${t.timeAndLength}`, onclick: () => openStopTime(pin, stop) };
  const controls = h(
    "div.stop-head",
    canPlan() ? h("button.times", clock, times) : h("span.times", times),
    stop.booked ? h("span.tag.confirmed", icon("ticket"), t.booked) : (wish?.locked || wish?.at) && h("span.tag", icon("lock"), t.locked),
    change && h("span.tag.change", change.words),
    canPlan() && [
      iconButton("more", t.optionsFor(pin.name), ({ currentTarget }) => openStopMenu(currentTarget, pin, stop), { "data-keep": `menu ${pin.id}` }),
      handle(pin.id, pin.name, (by) => nudgeStop(pin, by)),
    ],
    canEdit() && goal() === "recap" && iconButton("trash", `${t.remove}: ${pin.name}`, () => edit(onPin("drop", pin)), { "data-keep": `remove ${pin.id}` }),
  );
  const node = card(pin, stop, controls);
  node.classList.toggle("changed", Boolean(change?.isChief));
  return node;
}

function line(kind, symbol, times, name, notes, onclick) {
  const content = [h("span.times", times), " ", h("span", name)];
  const head = canPlan() && onclick ? h("button", { type: "button", onclick }, content) : h("p", content);
  return h(`li.pause.${kind}`, h("span.tile", icon(symbol)), h("div", head, notes?.map((note) => h("small", note))));
}

const judged = (wish) => state.shown.reading.wishes.find(({ id }) => id === wish.id);
const open = (wish) => openWish(wish, judged(wish));

function fixtureLine({ kind, title, start, end, at, notes }, number, day) {
  const isIt = (wish) => (kind === "booking" ? wish.booked && wish.at?.startsWith(at) : wish.role === kind) && (dayNumber(wish.on) ?? number) === number;
  const fresh = kind !== "booking" && { kind: "passage", role: kind, on: number, place: kind === "transfer" ? { kind: "named", name: day.town } : null };
  const wish = wishesOf(kind === "booking" ? "visit" : "passage").find(isIt) ?? fresh;
  return line(`fixture.${kind}`, wish?.by === "train" ? "train" : FIXTURE_SYMBOLS[kind], span(start, end), title, notes, wish && (() => open(wish)));
}

/** Where the traveller named no place, the day starts or ends in the middle of its town, and a hotel can be given. */
function endLine({ name, asked_as: askedAs, time, notes }, number) {
  const lodgings = wishesOf("lodging").filter(({ place }) => askedAs && (place.kind !== "named" || place.name === askedAs));
  const lodging = lodgings.findLast(({ on }) => (dayNumber(on) ?? 1) <= number) ?? lodgings[0];
  const change = () => (lodging ? open(lodging) : askedAs ? openDayHours(number) : openWish({ kind: "lodging", on: number }));
  return line("end", lodging ? "bed" : "pin", time, name, notes, change);
}

function breakLine({ meal, start, end, title }, number) {
  const own = wishesOf("pause").find(({ purpose, on }) => purpose === meal && dayNumber(on) === number);
  const wish = own ?? { kind: "pause", purpose: meal, at: start, until: end, on: number };
  return line("break", meal === "rest" ? "moon" : "meal", span(start, end), t.wishes.pause.choices.purpose[meal] ?? title, [], () => open(wish));
}

/** In the order of the clock, which on a late day starts again after midnight. */
function rowsOf(day, number, changes) {
  const { stops, breaks, fixtures, start, end, rolls_over: rollsOver } = day;
  const rows = [
    ...fixtures.map((each) => [each.start, each.end, fixtureLine(each, number, day)]),
    ...[start, end].filter(Boolean).map((each) => [each.time, each.time, [legRow(each.leg), endLine(each, number)]]),
    ...stops.map((each) => [each.arrive, each.leave, [legRow(each.leg), stopCard(each, changes)]]),
    ...breaks.map((each) => [each.start, each.end, breakLine(each, number)]),
  ];
  const rank = ([from, to]) => [from, to].map((time) => `${Number(time < (rollsOver ?? ""))}${time}`).join();
  return rows.sort((a, b) => (rank(a) > rank(b)) - (rank(a) < rank(b))).map(([, , row]) => row);
}

function daySection(day, number, days, changes) {
  const { directions } = day;
  const part = (url, at) => link(url, directions.length > 1 ? h("span", h("span.unseen", `${t.directions} `), at + 1) : t.googleMaps);
  const rows = rowsOf(day, number, changes);
  const head = h(
    "div.day-head",
    h("h3.day-name", t.day(number), " ", h("small", [day.date && dayName(day.date), day.town].filter(Boolean).join(" · "))),
    canPlan() && iconButton("more", t.optionsFor(t.day(number)), ({ currentTarget }) => openDayMenu(currentTarget, number), { "data-keep": `menu day ${number}` }),
    canPlan() && days.length > 1 && handle(`day ${number}`, t.day(number), (by) => moveDay(number, number + by)),
  );
  return h(
    "section.day",
    { "--colour": dayColour(number), "data-day": number },
    head,
    state.printing && day.stops.length > 0 && h("div.day-map", { "data-day": number }),
    rows.length > 0 && h("ol.cards", rows),
    !day.stops.length && h("p.nothing", day.free ? t.freeDay : t.nothingPlanned),
    h(
      "div.day-foot",
      canPlan() && button("plus", t.addStop, () => openSuggestions({ day: number }), "", { "data-keep": `add ${number}` }),
      directions.length > 0 && h("p.directions", icon("route"), t.directions, directions.map(part)),
    ),
  );
}

/** The first page on paper: what is fixed, and the days at a glance. */
function overview(days) {
  const isFixed = ({ kind, booked }) => booked || ["passage", "lodging"].includes(kind);
  const fixed = state.shown.reading?.request?.wishes.filter(isFixed).map(judged).filter(({ verdict }) => verdict !== "failed") ?? [];
  const names = ({ stops, free }) => stops.map(({ number }) => state.pins[number - 1].name).join(" · ") || (free ? t.freeDay : t.nothingPlanned);
  return h(
    "section.overview",
    fixed.length > 0 && [h("h3.overline", t.bookings), h("ul", fixed.map(({ label }) => h("li", label)))],
    days.length > 1 && [h("h3.overline", t.days), h("dl", days.map((day, at) => [h("dt", { "--colour": dayColour(at + 1) }, dayLabel(day, at)), h("dd", names(day))]))],
  );
}

export function timetable() {
  const { days } = state.shown.itinerary;
  const [node, changes] = [h("div.timetable"), state.printing ? new Map() : changesSince(state.before, state.shown)];
  const isBrief = days.length > MOST_DAYS_SPELT_OUT;
  const dayTab = (day, at) => ({ id: at + 1, colour: dayColour(at + 1), ...(isBrief ? { label: at + 1, title: dayLabel(day, at) } : { label: t.day(at + 1) }) });
  const tabs = [{ id: 0, label: t.allDays }, ...days.map(dayTab)];
  function refresh() {
    const isShown = (number) => !state.day || state.printing || state.day === number;
    const panel = h("div.days", days.map((day, at) => isShown(at + 1) && daySection(day, at + 1, days, changes)));
    const unscheduled = state.day ? [] : state.pins.filter((pin) => !pin.day);
    const pillsAt = node.querySelector(".pills")?.scrollLeft ?? 0;
    fill(
      node,
      state.printing && overview(days),
      days.length > 1 && tabList("pills", t.days, tabs, state.day, (day) => update({ day, selected: null }), panel),
      panel,
      unscheduled.length > 0 && h("ol.cards", unscheduled.map((pin) => card(pin))),
      canPlan() && !state.day && h("div.plan-foot", button("plus", t.addDay, () => edit({ op: "add_day" }), "", { "data-keep": "add day" })),
    );
    node.querySelector(".pills")?.scrollTo(pillsAt, 0);
  }
  refresh();
  if (canPlan()) allowDragging(node);
  return { node, refresh };
}
