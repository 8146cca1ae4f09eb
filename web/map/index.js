// Puts the map together, and keeps its view and its labels in step with the answer.

import { arePinsToCome, pinCount, pinsLeft } from "../core/answers.js";
import { byId, fill, h, iconButton } from "../core/dom.js";
import { setup } from "../core/setup.js";
import { state, update, watch } from "../core/store.js";
import { near } from "../drawing/globe.js";
import { writeNames } from "../drawing/names.js";
import { Room } from "../drawing/room.js";
import { captionOverlays, isArea, overlayOf, veilAround } from "../drawing/shapes.js";
import { Slate } from "../drawing/slate.js";
import { t } from "../words/index.js";
import { groundInHand, mountBase } from "./base.js";
import { fit, map } from "./leaflet.js";
import { palette } from "./palette.js";
import { drawDayMaps } from "./paper.js";
import { arrangePins, mountPins } from "./pins.js";
import { mountPointing } from "./pointing.js";

const FIRST_VIEW = [[30.5, 128], [44.5, 145]]; // Japan, where the starter guide knows most
const names = new Slate(map, "names", 180); // under the street tiles, which carry their own
const captions = new Slate(map, "captions", 450);
const [shapes, me] = [L.layerGroup().addTo(map), L.layerGroup().addTo(map)];
let [overlays, pinsBefore] = [[], 0];
let isUntouched = true; // while so, the view follows the answer when the map changes size

function showEverything() {
  const [west, south, east, north] = state.overlays?.view ?? [];
  const ofTheDay = state.day && !state.printing ? pinsLeft(state).map(({ at }) => at) : [];
  const { start, end } = (ofTheDay.length && state.shown.itinerary.days[state.day - 1]) || {};
  const ends = [start, end].filter((each) => each?.lat).map(({ lat, lon }) => near(lat, lon, ofTheDay[0].lng));
  fit(ofTheDay.length ? [...ofTheDay, ...ends] : state.overlays ? [[south, west], [north, east]] : FIRST_VIEW);
  isUntouched = true;
}

function drawOverlays({ day, printing }) {
  const { veil, shade } = palette();
  const isShown = ({ properties }) => !day || printing || !properties.day || properties.day === day;
  const features = state.overlays?.features.filter(isShown) ?? [];
  overlays = features.map((feature) => overlayOf(feature, setup.strokes, shade(feature.properties.colour)));
  shapes.clearLayers();
  for (const area of features.filter(isArea)) shapes.addLayer(veilAround(map, area, state.overlays.view[0], veil, setup.veilOpacity));
  for (const { layer } of overlays) shapes.addLayer(layer);
}

/** Pins have first call on the room, then their names, the overlays' labels and the base map's names. */
function label() {
  const [room, { colours, nameStyles }] = [new Room(map.getSize()), palette()];
  map.getContainer().classList.toggle("far-out", map.getZoom() < 5);
  for (const slate of [names, captions]) Object.assign(slate, { paper: colours.paper }).wipe();
  room.take(room.size.x - 32, 70, 64, 140);
  room.take(60, room.size.y - 40, 120, 40);
  room.take(room.size.x / 2, room.size.y - 10, room.size.x, 36);
  const captioned = arrangePins(captions, room);
  captionOverlays(captions, overlays, room);
  writeNames(names, { names: groundInHand().names, nameStyles, colours }, room, new Set([...captioned, ...overlays.map(({ label }) => label)]));
}

function drawMe({ here }) {
  const isFirst = !me.getLayers().length;
  me.clearLayers();
  if (!here) return;
  const at = near(here.lat, here.lon, map.getCenter().lng);
  const icon = L.divIcon({ className: "me", iconSize: [16, 16] });
  me.addLayer(L.marker(at, { icon, title: t.myLocation, keyboard: false, zIndexOffset: -500 }));
  if (!state.shown && isFirst) fit(at.toBounds(12_000));
  isUntouched &&= Boolean(state.shown);
}

function drawTools() {
  const zoom = (by) => () => {
    isUntouched = false;
    map.setZoom(map.getZoom() + by);
  };
  map.getContainer().ariaLabel = t.map;
  fill(byId("map-tools"), h("div", iconButton("plus", t.zoomIn, zoom(1)), iconButton("minus", t.zoomOut, zoom(-1))), h("div", iconButton("fit", t.fit, showEverything)));
}

/** The browser lays a page out for paper only after this event, which is too late for Leaflet. */
function preparePrinting() {
  let onScreen = null;
  addEventListener("beforeprint", () => {
    if (onScreen) return;
    onScreen = [map.getCenter(), map.getZoom(), isUntouched];
    byId("stage").classList.add("on-paper");
    update({ printing: true, selected: null });
    showEverything();
  });
  addEventListener("afterprint", () => {
    byId("stage").classList.remove("on-paper");
    update({ printing: false });
    map.invalidateSize({ animate: false }).setView(onScreen[0], onScreen[1], { animate: false });
    [isUntouched, onScreen] = [onScreen[2], null];
  });
}

export function mountMap() {
  watch(["overlays", "day", "dark", "printing"], drawOverlays);
  mountPins();
  map.on("moveend relabel", label);
  watch(["overlays"], ({ keepsView, pins, shown }) => {
    const isInSight = ({ at }) => map.getBounds().contains(at);
    const hasOutgrownIt = isUntouched && (!pinsLeft(state).every(isInSight) || Math.abs(pinCount(shown) - pinsBefore) > 1);
    if (!keepsView || hasOutgrownIt || !(arePinsToCome(state) || pins.some(isInSight))) showEverything();
    pinsBefore = pinCount(shown);
  });
  watch(["day"], showEverything);
  watch(["dark"], label);
  watch(["here"], drawMe);
  watch(["language"], drawTools);
  watch(["selected", "placing"], ({ selected, placing }) => (isUntouched &&= !selected && !placing));
  watch(["printing"], drawDayMaps);
  mountBase();
  mountPointing();
  preparePrinting();
  for (const type of ["pointerdown", "wheel", "keydown"]) map.getContainer().addEventListener(type, () => (isUntouched = false), { capture: true, passive: true });
  new ResizeObserver(() => (isUntouched ? showEverything() : map.invalidateSize({ animate: false }))).observe(map.getContainer());
}
