// All that can be done to a stop or a day, for a keyboard and a finger as for a mouse.

import { refocus } from "../core/dom.js";
import { add, dayNumber, onPin, pinOf, planDays, remove, visitTo, wishesOf } from "../core/edits.js";
import { state, update } from "../core/store.js";
import { edit } from "../core/thread.js";
import { openMenu } from "../dialogs/menu.js";
import { dayLabel, openWish } from "../dialogs/wish.js";
import { t } from "../words/index.js";
import { openDayHours, openStopTime } from "./forms.js";
import { openSuggestions } from "./suggestions.js";

export const dayChoices = (act, but = null) => planDays().map((day, at) => at + 1 !== but && ["calendar", dayLabel(day, at), () => act(at + 1)]);

/** One place up or down. From the end of a day, that is the near end of the next. */
function stepFrom(pin, by) {
  const [days, side] = [planDays(), by < 0 ? "before" : "after"];
  const { stops } = days[pin.day - 1];
  const neighbour = stops[stops.findIndex(({ id }) => id === pin.id) + by];
  if (neighbour) return { [side]: pinOf(neighbour) };
  const next = days[pin.day - 1 + by];
  const edge = next?.stops.at(by < 0 ? -1 : 0);
  return next && (edge ? { [by < 0 ? "after" : "before"]: pinOf(edge) } : { on: pin.day + by });
}

export async function nudgeStop(pin, by) {
  const where = stepFrom(pin, by);
  if (!where) return;
  await edit(onPin("move_stop", pin, where));
  if (document.activeElement.dataset.keep?.endsWith(pin.id)) document.activeElement.scrollIntoView({ block: "nearest" });
}

export async function moveDay(day, to) {
  if (day === to || !planDays()[to - 1]) return;
  const wasByKey = document.activeElement.matches(".handle:focus-visible");
  if (await edit({ op: "move_day", day, to })) return;
  if (state.day === day) update({ day: to });
  if (wasByKey) refocus(`handle day ${to}`);
  document.querySelector(`.day[data-day="${to}"] .day-head`)?.scrollIntoView({ block: "nearest" });
}

export function openStopMenu(control, pin, stop) {
  const isLocked = !stop.booked && Boolean(visitTo(pin)?.locked || visitTo(pin)?.at);
  const toAnotherDay = () => openMenu(control, t.toAnotherDay, dayChoices((on) => edit(onPin("move_stop", pin, { on })), pin.day));
  openMenu(control, pin.name, [
    ["clock", t.timeAndLength, () => openStopTime(pin, stop)],
    stepFrom(pin, -1) && ["send", t.earlier, () => nudgeStop(pin, -1)],
    stepFrom(pin, 1) && ["down", t.later, () => nudgeStop(pin, 1)],
    planDays().length > 1 && ["calendar", t.toAnotherDay, toAnotherDay],
    !stop.booked && ["lock", isLocked ? t.unlockStop : t.lockStop, () => edit(onPin("lock_stop", pin, { locked: !isLocked }))],
    ["swap", t.replace, () => openSuggestions({ day: pin.day, replacing: pin })],
    ["trash", t.remove, () => edit(onPin("drop", pin))],
  ]);
}

export function openDayMenu(control, number) {
  const count = planDays().length;
  const free = wishesOf("free_day").find(({ on, part }) => !part && dayNumber(on) === number);
  openMenu(control, t.day(number), [
    ["plus", t.addStop, () => openSuggestions({ day: number })],
    ["clock", t.dayHours, () => openDayHours(number)],
    ["ticket", t.addBooking, () => openWish({ kind: "visit", booked: true, on: number })],
    ["bed", t.addLodging, () => openWish({ kind: "lodging", on: number })],
    number === 1 && ["flight", t.wishes.passage.choices.role.arrival, () => openWish(wishesOf("passage").find(({ role }) => role === "arrival") ?? { kind: "passage", role: "arrival", on: 1 })],
    number === count && ["flight", t.wishes.passage.choices.role.departure, () => openWish(wishesOf("passage").find(({ role }) => role === "departure") ?? { kind: "passage", role: "departure", on: count })],
    count > 1 && ["swap", t.moveDay, () => openMenu(control, t.moveDay, dayChoices((to) => moveDay(number, to), number))],
    ["sun", free ? t.planDay : t.keepFree, () => edit(free ? remove(free) : add({ kind: "free_day", on: number }))],
    ["calendar", t.addDayAfter, () => edit({ op: "add_day", on: number + 1 })],
    count > 1 && ["trash", t.dropDay, () => edit({ op: "drop_day", day: number })],
  ]);
}
