// The reading in view: a chip for each wish with its verdict, the words that went unread, and the other readings.

import { button, h } from "../core/dom.js";
import { goal, named, planDays, replace, wishesOf } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { canEdit, state } from "../core/store.js";
import { change, edit } from "../core/thread.js";
import { openMenu } from "../dialogs/menu.js";
import { nameOfKind, openWish } from "../dialogs/wish.js";
import { openDayHours } from "../plan/forms.js";
import { t } from "../words/index.js";
import { retype } from "./composer.js";

const IN_SIGHT = 8;
const SYMBOLS = {
  where: "pin", reach: "ruler", waypoint: "pin", interest: "tag", dates: "calendar", length: "calendar", day_edge: "clock", passage: "flight",
  lodging: "bed", visit: "pin", pause: "meal", free_day: "sun", transport: "train", omission: "trash", relocation: "move", walking: "route",
};
const CHIEF = { search: ["interest", "where", "dates"], around: ["interest"], trip: ["dates", "lodging"] };
const VERDICT_SYMBOLS = { met: "check", failed: "alert", unchecked: "question" };

const symbolOf = (wish) => (wish.booked ? "ticket" : (SYMBOLS[wish.kind] ?? "filter"));
const fullName = ({ name, context }) => [name, context].filter(Boolean).join(", ");
const isOfOnePin = (wish) => wish.kind === "relocation" || (["omission", "visit"].includes(wish.kind) && wish.place.kind === "pin" && !wish.booked);

function chip({ wish, judged }) {
  const label = [judged.label, t.verdicts[judged.verdict], judged.source === "default" && t.assumed].filter(Boolean).join(", ");
  const properties = { type: "button", disabled: !canEdit(), "aria-label": label, title: judged.reason ?? undefined, "data-keep": `wish ${wish.id}`, "data-kind": wish.kind };
  const look = `button.chip.${judged.verdict}.${judged.source === "default" ? "assumed" : ""}`;
  return h(look, { ...properties, onclick: () => openWish(wish, judged) }, icon(symbolOf(wish)), h("span.clipped", judged.label), icon(VERDICT_SYMBOLS[judged.verdict]));
}

/** The wishes that could be added: first those that get a chip of their own while there is none like them. */
function openings() {
  const chief = CHIEF[goal()] ?? [];
  const others = Object.keys(t.wishes).filter((kind) => t.wishes[kind].offeredFor.includes(goal()) && !chief.includes(kind));
  const passages = [["arrival", 1], ["departure", planDays().length]].map(([role, on]) => ({ kind: "passage", role, on }));
  const filledIn = goal() === "trip" ? [...passages, { kind: "visit", booked: true, on: state.day || 1 }, { kind: "where", days: 1 }] : [];
  return [chief.map((kind) => ({ kind })), [...filledIn, ...others.map((kind) => ({ kind }))]];
}

function additions() {
  const [chief, others] = openings();
  const choice = (wish) => [symbolOf(wish), nameOfKind(wish), () => openWish(wish)];
  const unset = (wish) => h("button.chip.unset", { type: "button", "data-kind": wish.kind, onclick: () => openWish(wish) }, icon(symbolOf(wish)), t.unset[wish.kind]);
  const hasWishes = state.shown.reading.wishes.length > 0; // without any, it is a list or a program, of which we cannot say "any"
  const hours = goal() === "trip" && ["clock", t.dailyHours, () => openDayHours(null)];
  const onclick = ({ currentTarget }) => openMenu(currentTarget, t.addWish, [...chief.map(choice), hours, ...others.map(choice)]);
  return [
    hasWishes && chief.filter(({ kind }) => !wishesOf(kind).length).map(unset),
    others.length > 0 && h("button.chip.unset.add", { type: "button", "data-keep": "add wish", "aria-label": hasWishes ? t.addWish : undefined, onclick }, icon("plus"), hasWishes ? t.add : t.narrow),
  ];
}

function namesakes({ rivals, anchor }) {
  const wish = [...wishesOf("where"), ...wishesOf("waypoint")].find(({ place }) => place.kind === "named");
  const names = [...new Set(rivals.map(fullName))].filter((name) => name !== fullName(anchor ?? {}));
  const choice = (name) => button(null, name, () => edit(replace(wish, { place: named(name) })), "option");
  return wish && names.length > 0 && h("div.query", h("span", t.didYouMean), names.map(choice));
}

export const optionButton = ({ label, edits }) => button(null, label, () => change(edits, { here: state.here }), "option");

/** Of the turn, whereas the chips are of the map. */
export function doubtsAbout(reading) {
  const { others } = reading;
  const unread = (reading.unsettled ??= [...reading.unread]);
  const settle = (words) => {
    const uses = ["search", "trip", "around"].includes(goal()) && words.length <= 300;
    const use = (label, wish) => uses && button(null, label, () => edit({ op: "add", wish }), "option");
    const asPlace = goal() === "trip" ? { kind: "visit", place: named(words) } : { kind: "where", place: named(words) };
    const ignore = () => {
      unread.splice(unread.indexOf(words), 1);
      row.remove();
    };
    const row = h(
      "div.query.unread",
      h("span", t.unread, " ", h("q", words)),
      canEdit() && [use(t.asTopic, { kind: "interest", topic: words }), use(t.asPlace, asPlace)],
      !state.viewing && [button(null, t.reword, () => retype(words), "option"), button(null, t.ignore, ignore, "option")],
    );
    return row;
  };
  return [unread.map(settle), others.length > 0 && !state.viewing && h("div.query.others", h("span", t.didYouMean), others.map(optionButton))];
}

export function chips(reading) {
  const wishes = new Map(reading.request?.wishes.map((wish) => [wish.id, wish]));
  const all = (reading.wishes ?? []).map((judged) => ({ judged, wish: wishes.get(judged.id) }));
  const isFolded = ({ judged, wish }) => judged.verdict === "met" && isOfOnePin(wish);
  const [folded, chief] = [all.filter(isFolded), all.filter((each) => !isFolded(each))];
  const foldsAny = folded.length > 1 && all.length > IN_SIGHT;
  const unfold = ({ currentTarget }) => {
    const more = folded.map(chip);
    currentTarget.replaceWith(...more);
    more[0].focus();
  };
  const rest = foldsAny ? h("button.chip.unset", { type: "button", onclick: unfold }, t.pinChanges(folded.length)) : folded.map(chip);
  const content = [chief.map(chip), rest, canEdit() && additions()].flat(3).filter(Boolean);
  return [content.length > 0 && h("div.chips", { role: "group", "aria-label": t.reading }, content), canEdit() && namesakes(reading)];
}
