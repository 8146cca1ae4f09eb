// A long list, a page at a time.

import { fill, h, iconButton } from "../core/dom.js";
import { state } from "../core/store.js";
import { count, t } from "../words/index.js";

const ON_SCREEN = 50;
const ON_PAPER = 1000;

/**
 * `show(items, wanted)` draws the page that holds the item at that index. `onShown` hears where that page starts.
 * `grow(items)` is for the same list with more at its end, and leaves a full page as it is.
 */
export function paged(look, draw, onShown = () => {}) {
  const [pager, node] = [h("div.pager"), h("div")];
  const size = state.printing ? ON_PAPER : ON_SCREEN;
  let [items, first] = [[], 0];
  function turn(symbol, label, to) {
    const onclick = () => {
      show(items, to);
      node.scrollIntoView({ block: "start" });
      node.firstChild.focus({ preventScroll: true });
    };
    return iconButton(symbol, label, onclick, { disabled: !items[to] });
  }
  function drawPager() {
    const range = t.range(count(first + 1), count(Math.min(first + size, items.length)), count(items.length));
    fill(pager, turn("previous", t.previousPage, first - size), range, turn("next", t.nextPage, first + size));
  }
  function show(all, wanted = 0) {
    [items, first] = [all, Math.floor(Math.max(Math.min(wanted, all.length - 1), 0) / size) * size];
    if (!state.printing) onShown(first);
    drawPager();
    fill(node, h(`ol.${look}`, { tabIndex: -1 }, items.slice(first, first + size).map(draw)), items.length > size && pager);
  }
  function grow(all) {
    if (all.length === items.length) return;
    if (items.length <= first + size) return show(all, first);
    items = all;
    drawPager();
  }
  return { node, show, grow };
}
