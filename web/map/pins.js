// The pins on the map, tied to their cards.

import { pinCount, pinsLeft } from "../core/answers.js";
import { canMovePins } from "../core/edits.js";
import { state, update, watch } from "../core/store.js";
import { captionPins, clustersFor, noteClusters, PinIcon, spreadPins, throngsAt } from "../drawing/crowds.js";
import { badge } from "./badge.js";
import { bringIntoSight, map } from "./leaflet.js";
import { palette } from "./palette.js";
import { movePin } from "./pointing.js";

const [MOST_REDRAWN_AT_ONCE, TYPING_PAUSE_MS] = [500, 250];
let [shown, layer, isClustered, isDragging, typing] = [[], null, false, false, 0];

function dress(pin) {
  const icon = pin?.marker?.getElement();
  if (!icon) return;
  const isSelected = pin === state.selected;
  icon.ariaLabel = `${pin.number}. ${pin.name}`;
  icon.classList.toggle("selected", isSelected);
  icon.classList.toggle("lit", isSelected || pin === state.lit);
  pin.marker.dragging?.[isSelected && canMovePins() && !state.run ? "enable" : "disable"]();
}

function markerOf(pin) {
  const choose = () => update({ selected: pin, tab: "places", placing: null });
  const chooseByKey = (event) => {
    event.preventDefault();
    choose();
    [...document.querySelectorAll(".bar button, .card.open .actions button")].findLast((each) => each.matches(":first-of-type") && each.checkVisibility())?.focus();
  };
  const marker = L.marker(pin.at, { icon: new PinIcon({ badge: () => badge(pin) }), title: pin.name });
  return marker.on({
    add: () => dress(pin),
    click: choose,
    keypress: ({ originalEvent }) => ["Enter", " "].includes(originalEvent.key) && chooseByKey(originalEvent),
    mouseover: () => update({ lit: pin }),
    mouseout: () => update({ lit: null }),
    dragstart: () => (isDragging = true),
    async dragend() {
      await movePin(pin, marker.getLatLng());
      isDragging = false;
      if (state.pins.includes(pin)) marker.setLatLng(pin.at);
      map.fire("relabel");
    },
  });
}

function draw() {
  clearTimeout(typing);
  typing = 0;
  layer?.remove(); // not cleared: an unfinished zoomToShowLayer still reads its marker's cluster at the next move
  shown = pinsLeft(state);
  const markers = shown.map((pin) => (pin.marker = markerOf(pin)));
  const [west, south, east, north] = state.overlays?.view ?? [];
  const isThronged = !state.day && shown.length > 0 && throngsAt(map, shown, map.getBoundsZoom([[south, west], [north, east]]));
  const clusters = (isThronged || !state.shown?.itinerary) && clustersFor(shown.length < state.pins.length ? shown.length : pinCount(state.shown), isThronged);
  isClustered = Boolean(clusters);
  layer = clusters ? clusters.addLayers(markers).on("animationend spiderfied unspiderfied", () => map.fire("relabel")) : L.layerGroup(markers);
  layer.addTo(map);
  map.fire("relabel");
}

/** A further page of the pins that are drawn. */
function drawMore(pins) {
  const more = pinsLeft({ ...state, pins });
  if (typing || !more.length) return;
  if (!isClustered) return draw();
  shown = [...shown, ...more];
  layer.addLayers(more.map((pin) => (pin.marker = markerOf(pin))));
  map.fire("relabel");
}

/** Gives the pins their room and their captions, and says which names are now on the map. */
export function arrangePins(slate, room) {
  const { line, ink } = palette().colours;
  if (isClustered || isDragging) noteClusters(map, room);
  else spreadPins(slate, shown, room, line);
  return captionPins(slate, shown, room, ink);
}

export function mountPins() {
  let [marked, known] = [[], []];
  watch(["pins", "period", "day", "printing"], ({ pins }) => {
    if (known.length > 0 && pins.length > known.length && pins[0] === known[0]) drawMore(pins.slice(known.length));
    else draw();
    known = pins;
  });
  watch(["search"], ({ pins, selected }) => {
    clearTimeout(typing);
    if (pins.length > MOST_REDRAWN_AT_ONCE && !selected) typing = setTimeout(draw, TYPING_PAUSE_MS);
    else draw();
  });
  watch(["selected", "lit", "run"], ({ selected, lit }) => {
    [...marked, selected, lit].forEach(dress);
    marked = [selected, lit];
  });
  watch(["selected", "search", "period"], ({ selected }) => {
    if (!selected) return;
    if (typing || !shown.includes(selected)) draw();
    if (isClustered && !selected.marker.getElement()) layer.zoomToShowLayer(selected.marker, () => dress(selected));
    else if (!map.getBounds().pad(-0.03).contains(selected.marker.getLatLng())) bringIntoSight(selected.at);
  });
}
