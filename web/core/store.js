// All that the app knows, and who is told when a part of it changes.

import { preferences } from "./preferences.js";

/** How an answer is being looked at. A new question starts from this, and a change by hand keeps what it can. */
export const FRESH_VIEW = { tab: "places", day: 0, search: "", period: "", firstListed: 0, selected: null, lit: null, placing: null };

export const NO_THREAD = {
  thread: null,
  turns: [], // { id, question, answer?, again?, pictures? }, the oldest first
  viewing: null, // the id of an earlier turn
  run: null, // { id?, question, steps, quiet }
  problem: null, // { question, message, retry }
  note: null, // { tone, text }: what came of a change, where the reply is out of sight
  shown: null, // the answer on the map
  before: null, // the one that it changed
  pins: [], // as far as they have come
  arriving: null, // { part, loaded, total, reason? }: while pages of a long answer are missing
  overlays: null,
  keepsView: false,
  following: false,
  ...FRESH_VIEW,
};

export const state = {
  ...NO_THREAD,
  language: (preferences.language ?? navigator.language).startsWith("ja") ? "ja" : "en",
  dark: preferences.dark ?? matchMedia("(prefers-color-scheme: dark)").matches,
  printing: false,
  locked: false,
  reconnect: null, // while the connection is lost: tries again at once
  attachments: [], // { name, file, id?, kind?, error? }
  here: null,
  library: 0, // goes up when the library changes
  complaint: "", // about what was typed, or the location
};

const watchers = [];

export function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) {
    const now = watcher.names.map((name) => state[name]);
    if (now.every((value, at) => value === watcher.seen[at])) continue;
    watcher.seen = now;
    watcher.react(state);
  }
}

/** Reacts now, and whenever one of these parts of the state is replaced. */
export function watch(names, react) {
  watchers.push({ names, react, seen: names.map((name) => state[name]) });
  react(state);
}

/** An earlier answer, and the answer to a side question, can be seen but not changed. */
export const canEdit = () => Boolean(state.shown?.reading?.request) && !state.viewing && !state.shown.is_glance && !state.printing;
