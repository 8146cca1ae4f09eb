// Above the question box: how much of a long answer has come.

import { button, byId, fill, h } from "../core/dom.js";
import { fetchTheRest } from "../core/pages.js";
import { watch } from "../core/store.js";
import { count, t } from "../words/index.js";

function progress({ part, loaded, total, reason }) {
  const soFar = (part === "places" ? t.placesSoFar : t.leftOffSoFar)(count(loaded), count(total));
  if (reason) return [h("p", { role: "alert" }, soFar, " ", reason), button(null, t.retry, fetchTheRest)];
  return [h("p", soFar, " ", t.restIsComing), h("progress", { value: loaded, max: total, "aria-label": t.restIsComing })];
}

export function mountArriving() {
  watch(["arriving", "language"], ({ arriving }) => fill(byId("arriving"), arriving && progress(arriving)));
}
