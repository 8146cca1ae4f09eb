// What an answer holds, in the shapes that the panel and the map share.

import { near } from "../drawing/globe.js";
import { setup } from "./setup.js";

const COARSE = ["station", "district", "town", "region", "country"];
const JAPANESE = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u;

export const isMap = (answer) => "map.html" in answer.links;

/** Whether it takes the place of the answer on show. A failure or a refusal that has no map does not. */
export const hasResult = (answer) => isMap(answer) || (answer.steps.length > 0 && !["failed", "needs_input"].includes(answer.status));

export const dayColour = (day) => setup.dayColours[(day - 1) % setup.dayColours.length];

function colourOf({ date_status: status, day }) {
  if (["postponed", "past", "cancelled"].includes(status)) return setup.colours[status];
  return day ? dayColour(day) : setup.colours.pin;
}

/** Of a long answer, those too that have yet to come. */
export const pinCount = (answer) => answer?.totals?.places ?? answer?.places.features.length ?? 0;

export const arePinsToCome = ({ shown, pins }) => pins.length > 0 && pins.length < pinCount(shown);

export function pinsOf(answer, [west, , east], from = 0) {
  const isJapanese = answer.reading?.language === "ja";
  return answer.places.features.slice(from).map(({ id, geometry, properties }) => {
    const { name, local_name: local } = properties;
    const names = isJapanese && JAPANESE.test(local ?? "") && !JAPANESE.test(name) && { name: local, local_name: name };
    const [lon, lat] = geometry.coordinates;
    const [at, coarse] = [near(lat, lon, (west + east) / 2), COARSE.includes(properties.precision)];
    return { ...properties, ...names, id, at, coarse, colour: colourOf(properties) };
  });
}

/** Each picture once, where it first appears. */
export function sketchesOf(steps) {
  const all = steps.flatMap((step) => step.sketches);
  return all.filter((sketch, at) => all.findIndex(({ id }) => id === sketch.id) === at);
}

/** The ids of the user's files that it was made from. */
export function filesOf(answer) {
  const lists = (answer?.program ?? "").matchAll(/^\w+ = read_files\(ids=\[(.*?)\]/gm);
  return [...new Set([...lists].flatMap(([, list]) => list.match(/file_\w+/g) ?? []))];
}

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** `period` is a day or a month, such as 2026-08, or "none" for pins without a date. */
export function fallsIn({ start, end }, period) {
  if (!start) return period === "none";
  return start.slice(0, period.length) <= period && period <= (end ?? start).slice(0, period.length);
}

/** The pins that the list's filters and the chosen trip day leave. */
export function pinsLeft({ pins, search, period, day, printing }) {
  const wanted = folded(search.trim());
  const textOf = (pin) => (pin.text ??= folded([pin.name, pin.local_name, pin.venue, pin.address].join(" ")));
  return pins.filter(
    (pin) =>
      (!day || printing || pin.day === day) &&
      (!period || fallsIn(pin, period)) &&
      (!wanted || String(pin.number) === wanted || textOf(pin).includes(wanted)),
  );
}
