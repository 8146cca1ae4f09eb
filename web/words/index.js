import { state } from "../core/store.js";
import * as en from "./en.js";
import * as ja from "./ja.js";
import * as wishes from "./wishes.js";

const LANGUAGES = { en: { ...en.words, wishes: wishes.en }, ja: { ...ja.words, wishes: wishes.ja } };

/** The app's words in the chosen language: `t.send`, `t.wishes.pace.name`. */
export const t = new Proxy({}, { get: (_, name) => LANGUAGES[state.language][name] });

export const count = (number) => number.toLocaleString(state.language);

const calendar = (options) => new Intl.DateTimeFormat(state.language === "ja" ? "ja" : "en-GB", { ...options, timeZone: "UTC" });

export const dayName = (day) => calendar({ weekday: "short", day: "numeric", month: "short" }).format(new Date(day));
export const monthName = (month) => calendar({ month: "short", year: "numeric" }).format(new Date(month));
export const weekdayName = (fromMonday) => calendar({ weekday: "short" }).format(Date.UTC(2024, 0, 1 + fromMonday));

export function sizeName(bytes) {
  const [unit, size] = [["gigabyte", 1e9], ["megabyte", 1e6]].find(([, least]) => bytes >= least) ?? ["kilobyte", 1e3];
  return Math.max(bytes / size, 0.1).toLocaleString(state.language, { style: "unit", unit, maximumFractionDigits: 1 });
}
