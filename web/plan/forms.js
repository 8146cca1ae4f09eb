// The forms of a plan that are more than one wish.

import { add, dayNumber, onPin, pinOf, remove, replace, visitTo, wishesOf } from "../core/edits.js";
import { state } from "../core/store.js";
import { change } from "../core/thread.js";
import { openForm } from "../dialogs/form.js";
import { check, date, number, place, time } from "../dialogs/wish.js";
import { t } from "../words/index.js";

const [STOPS_IN_A_DAY, LONGEST_TRIP, MOST_STOPS, MINUTES_IN_A_DAY] = [5, 21, 100, 1440];

const minutesOf = (clock) => 60 * clock.slice(0, 2) + Number(clock.slice(3, 5));
const changing = (edits) => (edits.some(Boolean) ? change(edits.filter(Boolean)) : "");

/** Only what was changed is sent, so that a new length leaves the time free to follow the day. */
export function openStopTime(pin, stop) {
  const values = { at: stop.arrive, minutes: (minutesOf(stop.leave) - minutesOf(stop.arrive) + MINUTES_IN_A_DAY) % MINUTES_IN_A_DAY, booked: stop.booked };
  const fields = [time("at", t.arrivesAt, { required: true }), number("minutes", t.minutesThere, { max: 1200, required: true }), check("booked", t.isBooked)];
  function submit({ at, minutes, booked }) {
    const changes = { ...(at !== values.at && { at }), ...(minutes !== values.minutes && { minutes }) };
    if (booked === stop.booked) return changing([Object.keys(changes).length > 0 && onPin("retime_stop", pin, changes)]);
    const [old, wish] = [visitTo(pin), { ...changes, at, part: null, on: pin.day, booked, held: true }];
    return change([old ? replace(old, wish) : add({ kind: "visit", place: pinOf(pin), ...wish })]);
  }
  openForm({ title: pin.name, help: t.timeHelp, fields, values, submit });
}

/** With no day, for every day. */
export function openDayHours(on) {
  const wishFor = (edge) => wishesOf("day_edge").find((wish) => wish.edge === edge && dayNumber(wish.on) === on);
  const planned = on && state.shown.reading.request.plan[on - 1];
  const edges = ["start", "end"];
  const values = Object.fromEntries(edges.flatMap((edge) => [[edge, wishFor(edge)?.at ?? planned?.[`${edge}s`] ?? null], [`${edge}At`, wishFor(edge)?.place ?? null]]));
  const fields = [time("start", t.wishes.day_edge.choices.edge.start), time("end", t.wishes.day_edge.choices.edge.end), place("startAt", t.startsFrom), place("endAt", t.endsAt)];
  const editFor = (edge, typed) => {
    const [old, isRetimed] = [wishFor(edge), typed[edge] !== values[edge]];
    const wish = { at: isRetimed ? typed[edge] : (old?.at ?? null), place: typed[`${edge}At`] };
    if (!isRetimed && wish.place === values[`${edge}At`]) return null;
    if (!wish.at && !wish.place) return old && remove(old);
    return old ? replace(old, wish) : add({ kind: "day_edge", edge, on, ...wish });
  };
  openForm({ title: on ? `${t.day(on)} · ${t.dayHours}` : t.dailyHours, fields, values, submit: (typed) => changing(edges.map((edge) => editFor(edge, typed))) });
}

export function openPlanning(pins) {
  const objection = pins.length > MOST_STOPS ? t.tooManyToPlan(pins.length, MOST_STOPS) : !pins.length && t.noMatch;
  const fields = objection ? [] : [number("days", t.numberOfDays, { max: LONGEST_TRIP, required: true }), date("start", t.firstDayIfKnown)];
  const values = { days: Math.min(LONGEST_TRIP, Math.ceil(pins.length / STOPS_IN_A_DAY)) };
  function submit({ days, start }) {
    const dates = start ? [...wishesOf("dates").map(remove), add({ kind: "dates", start, end: start })] : [];
    return change([{ op: "plan_pins", pins: pins.map(pinOf) }, add({ kind: "length", days }), ...dates]);
  }
  openForm({ title: t.planThese, help: objection || t.planHelp(pins.length), fields, values, submit, verb: t.makePlan });
}
