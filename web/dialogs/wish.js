// The form for each kind of wish, to add one or to change it.

import { add, dayNumber, goal, planDays, remove, replace } from "../core/edits.js";
import { change } from "../core/thread.js";
import { dayName, t } from "../words/index.js";
import { openForm } from "./form.js";

const DAY_MS = 864e5;
const LONGEST_TRIP = 21;

const isTrip = () => goal() === "trip";
const field = (type) => (name, label, more) => ({ type, name, label, ...more });
export const [place, topic, date, time, number, check] = ["place", "topic", "date", "time", "number", "check"].map(field);
const required = { required: true };

/** `words` has a label for each value, and as `none` for the choice of none. */
const choice = (name, label, { none, ...words }, more) => field("choice")(name, label, { options: [...(none ? [[null, none]] : []), ...Object.entries(words)], ...more });

export const dayLabel = (day, at) => [t.day(at + 1), day.date && dayName(day.date), day.town].filter(Boolean).join(" · ");

function day(none, label = t.whichDay) {
  const days = planDays().map((each, at) => [at + 1, dayLabel(each, at)]);
  return days.length > 0 && field("choice")("on", label, { options: [...(none ? [[null, none]] : []), ...days], wide: true });
}

/** The form that a kind's fields make. A choice takes a whole row where it would leave one half empty. */
function plainFields({ fields, choices }) {
  const wide = fields.filter(({ type }) => ["choice", "number", "date", "time", "text"].includes(type)).length % 2 === 1;
  return fields.map((each) => {
    if (each.type === "day") return day(each.required ? null : t.everyDay);
    return each.type === "choice" ? choice(each.name, each.label, choices[each.name], { wide }) : each;
  });
}

/** Of the kinds whose forms depend on the goal, or on what the wish holds. */
const FIELDS = {
  where: ({ id }, choices) =>
    isTrip()
      ? [place("place", t.town, required), number("days", t.numberOfDays, { max: LONGEST_TRIP }), !id && choice("relation", t.inWhatWay, t.stays)]
      : [place("place", t.place, required), choice("relation", t.inWhatWay, choices.relation, { wide: true })],
  reach: ({ minutes }) => [
    minutes ? number("minutes", t.minutes, { max: 14_400, step: "any", ...required }) : number("km", t.radius, { min: 0.1, max: 20_000, step: "any", ...required }),
  ],
  dates: () => [date("start", t.from, { required: isTrip() }), date("end", t.to), !isTrip() && field("weekdays")("weekdays", t.onlyOn), !isTrip() && check("excluded", t.notThese)],
  demand: (_, choices) => [
    choice("key", t.wishes.demand.name, choices.key, { wide: true }),
    number("amount", t.price, { min: 0, step: "any", when: ({ key }) => key === "max_price", ...required }),
    field("text")("currency", t.currency, { pattern: "[A-Za-z]{3}", when: ({ key }) => key === "max_price" }),
    topic("topic", t.wishes.interest.name, { when: ({ key }) => key === "has", ...required }),
    time("at", t.fromTime, { when: ({ key }) => ["open", "timing"].includes(key) }),
    time("until", t.untilTime, { when: ({ key }) => key === "open" }),
    choice("part", t.partOfDay, choices.part, { when: ({ key }) => key === "timing" }),
    day(t.everyDay),
  ],
  omission: (wish) => [wish.place?.kind !== "pin" && place("place", t.place, required)],
  length: ({ minutes }) => [minutes ? number("minutes", t.minutes, { max: 1080, ...required }) : number("days", t.numberOfDays, { max: LONGEST_TRIP, ...required })],
  passage: ({ role }, choices) => [
    place("place", role === "transfer" ? t.toTown : t.airportOrStation, { required: role === "transfer" }),
    planDays()[0]?.date ? date("on", t.date, required) : day(null),
    time("at", role === "arrival" ? t.arrivesAt : t.leavesAt, required),
    role === "transfer" && time("until", t.arrivesAt),
    choice("by", t.by, choices.by),
  ],
  lodging: () => [place("place", t.hotelOrArea, required), day(t.everyNight, t.firstNight), number("nights", t.nights, { max: LONGEST_TRIP, when: ({ on }) => on })],
  visit: ({ booked }, choices) => [
    place("place", t.place, required),
    day(!booked && t.anyDay),
    time("at", t.time, { required: booked }),
    number("minutes", t.minutes, { max: 1200 }),
    booked && choice("meal", t.forAMeal, choices.meal),
  ],
};

export const nameOfKind = ({ kind, role, booked }) =>
  kind === "passage" ? t.wishes.passage.choices.role[role] : booked ? t.booking : kind === "where" && isTrip() ? t.town : t.wishes[kind].name;

function valuesOf(wish, fields) {
  const isDate = fields.some((each) => each?.name === "on" && each.type === "date");
  const on = isDate && typeof wish.on === "string" ? wish.on : isDate ? planDays()[dayNumber(wish.on) - 1]?.date : dayNumber(wish.on);
  return { ...wish, ...wish.price, on };
}

function changesIn({ amount, currency, ...typed }, wish, shown) {
  const changes = { ...typed };
  if ("on" in typed && typed.on === shown.on && wish.id) delete changes.on;
  if (wish.kind === "demand") {
    const price = typed.key === "max_price" ? { amount, currency: currency?.toUpperCase() ?? "" } : null;
    Object.assign(changes, { price, topic: typed.topic ?? "", at: typed.at ?? null, until: typed.until ?? null, part: typed.part ?? null });
  }
  if (wish.kind === "lodging" && (typed.place !== wish.place || "on" in changes)) changes.town = null;
  if (wish.kind === "visit") Object.assign(changes, { held: true }, typed.at && { part: null });
  return changes;
}

function editsFor(wish, changes) {
  if (!wish.id) return [add({ ...wish, ...changes })];
  if (wish.kind !== "where" || !isTrip()) return [replace(wish, changes)];
  // A town's days are changed by asking for the town again, which moves the later days along.
  const { place, days } = changes;
  return [place !== wish.place && replace(wish, { place }), days !== wish.days && add({ kind: "where", place, days })].filter(Boolean);
}

/** A trip keeps its length when only its first day is changed. */
function keepingLength(wish) {
  let start = wish.start;
  return (name, { start: first, end: last }) => {
    const length = start && last.value ? new Date(last.value) - new Date(start) : (planDays().length - 1) * DAY_MS;
    if (name === "start" && first.checkValidity() && first.value) {
      if (isTrip() && length >= 0) last.valueAsNumber = first.valueAsNumber + length;
      start = first.value;
    }
  };
}

function objectionTo({ kind }, { start, end, weekdays, at, place }) {
  if (kind === "dates") return start && end && end < start ? t.endsBeforeItStarts : !(start || end || weekdays.length) && t.giveADate;
  return kind === "day_edge" && !at && !place && t.giveATime;
}

/** A wish with no id is a new one. `judged` is the answer's word on one that stands. */
export function openWish(wish, judged) {
  const kind = t.wishes[wish.kind];
  const fields = FIELDS[wish.kind]?.(wish, kind.choices) ?? plainFields(kind);
  const values = valuesOf(wish, fields);
  const submit = (typed) => {
    const edits = editsFor(wish, changesIn(typed, wish, values));
    return objectionTo(wish, typed) || (edits.length ? change(edits) : "");
  };
  const help = judged && [fields.some(Boolean) ? "" : judged.label, judged.reason, judged.source === "default" && t.assumed].filter(Boolean).join(" ");
  openForm({
    title: nameOfKind(wish),
    help,
    fields,
    values,
    submit,
    verb: wish.id ? t.apply : t.add,
    remove: wish.id && (() => change([remove(wish)])),
    onInput: wish.kind === "dates" ? keepingLength(wish) : null,
  });
}
