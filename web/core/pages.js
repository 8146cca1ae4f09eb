// A long answer comes with its first page, and is shown at once. The other pages follow while it is on show.

import { pinsOf } from "./answers.js";
import { get, persistently, reasonFor } from "./api.js";
import { state, update, watch } from "./store.js";

const PAGE = 2500;
const PARTS = ["places", "unplaced", "excluded"];
let loading = new AbortController();

const itemsOf = (answer, part) => answer[part].features ?? answer[part];
const partsToCome = (answer) => PARTS.filter((part) => answer?.totals && itemsOf(answer, part).length < answer.totals[part]);

async function fetchPage(answer, part, signal) {
  const items = itemsOf(answer, part);
  const start = items.length;
  const page = await persistently(() => get(`maps/${answer.id}/pages/${part}?start=${start}&limit=${PAGE}`, { signal }), signal);
  items.splice(start, page.items.length, ...page.items);
}

/** So that an answer can be shown at that place in its list. */
export async function fetchPinsUpTo(number, answer, signal) {
  while (partsToCome(answer).includes("places") && answer.places.features.length < number) await fetchPage(answer, "places", signal);
}

function progressOf(answer) {
  const [part] = partsToCome(answer);
  return part ? { part, loaded: itemsOf(answer, part).length, total: answer.totals[part] } : null;
}

/** Also after a failure. */
export async function fetchTheRest() {
  loading.abort();
  const [{ signal }, { shown }] = [(loading = new AbortController()), state];
  try {
    await Promise.resolve(); // so that whoever watches the answer has drawn it
    while (!signal.aborted) {
      const more = shown?.totals ? pinsOf(shown, state.overlays.view, state.pins.length) : [];
      update({ arriving: progressOf(shown), ...(more.length > 0 && { pins: [...state.pins, ...more] }) });
      if (!state.arriving) return;
      await fetchPage(shown, state.arriving.part, signal);
    }
  } catch (error) {
    if (!signal.aborted) update({ arriving: { ...progressOf(shown), reason: reasonFor(error) } });
  }
}

export const mountPages = () => watch(["shown"], fetchTheRest);
