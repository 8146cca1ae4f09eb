// Taking an answer along: a link, the exports, and paper.

import { arePinsToCome, isMap, pinCount, pinsLeft } from "../core/answers.js";
import { nearby, reasonFor, request } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { add, goal, pinOf } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { canEdit, state } from "../core/store.js";
import { catchUp, edit } from "../core/thread.js";
import { printAnswer } from "../map/paper.js";
import { t } from "../words/index.js";
import { complaintLine, confirmFirst, openDialog } from "./dialog.js";

const MOST_IN_ONE_KML = 1000;

function copyable(label, address) {
  const box = h("input", { id: "link", readOnly: true, value: address, onfocus: () => box.select() });
  const copy = button("copy", t.copy, null, "primary");
  copy.ariaLive = "polite";
  copy.onclick = async () => {
    box.select();
    const copySelection = () => document.execCommand("copy"); // plain http has no clipboard object
    const isCopied = await (navigator.clipboard?.writeText(address).then(() => true, copySelection) ?? copySelection());
    if (isCopied) fill(copy, icon("check"), t.copied);
  };
  return [h("label.overline", { htmlFor: "link" }, label), h("div.copyable", box, copy)];
}

/** Each answer has a link of its own, and the user cannot know which of them they gave out. */
async function endLinks() {
  for (const { id } of state.turns) await request(`maps/${id}/links`, { method: "DELETE" });
  await catchUp();
}

/** The pins on screen, among `all`. While some have yet to come, it is `unsettled` which of them a filter leaves. */
function scopeNow() {
  const [left, all, isWhole] = [pinsLeft(state), pinCount(state.shown), !arePinsToCome(state)];
  const unsettled = !isWhole && Boolean(state.search.trim() || state.period);
  const isPart = unsettled || left.length < state.pins.length;
  return { left, all, isWhole, isPart, unsettled, count: isPart ? left.length : all };
}

function linkPart(scope, onNarrowed) {
  const { left, all, isPart, unsettled } = scope;
  const [node, { links }] = [h("section.stack"), state.shown];
  const ended = () => fill(node, h("p.callout", { role: "status" }, t.linksEnded), h("div.actions", button("share", t.newLink, () => node.replaceWith(linkPart(scope, onNarrowed)))));
  const end = () => confirmFirst(t.stopSharing, t.endingLinks, t.endLinks, () => endLinks().then(() => void ended(), reasonFor));
  const preview = h("a.preview", { href: nearby(links["map.html"]), target: "_blank", rel: "noopener" }, h("img", { src: nearby(links["map.png"]), alt: "" }), h("span", t.seeAsReader, icon("external")));
  const save = () => h("a", { href: nearby(links["map.html"]), download: "shared-map.html" }).click();
  const keepOnly = async () => (await edit(add({ kind: "selection", pins: left.map(pinOf) }))) || onNarrowed();
  const canNarrow = canEdit() && goal() === "search" && left.length > 0 && !unsettled;
  fill(
    node,
    copyable(t.shareLink, links["map.html"]),
    h("div.seen", preview, h("p.help", t.readerSees(all), " ", t.isASnapshot)),
    isPart && h("p.callout.partial", t.linkIsWhole(all), canNarrow && button("filter", t.keepOnly(left.length), keepOnly)),
    h("div.actions", button("download", t.saveToSend, save), button(null, t.stopSharing, end, "remove")),
  );
  return node;
}

const option = (symbol, name, use) => [h("span.tile", icon(symbol)), h("span", h("b", name), use && h("small", use))];

function exportButton(name, { left, count, isWhole, isPart, unsettled }, complaint) {
  const { id, itinerary } = state.shown;
  const isDrawing = name.startsWith("map.");
  const file = name === "places.kml" && count > MOST_IN_ONE_KML ? "places.kml.zip" : name;
  const isDated = itinerary ? itinerary.days.some(({ date }) => date) : !isWhole || left.some(({ start, date_status: status }) => start || status === "usual");
  const objection = name === "places.ics" && !isDated && (itinerary ? t.giveDatesFirst : t.nothingIsDated);
  async function onclick() {
    try {
      node.ariaBusy = "true";
      const response = await request(`maps/${id}/${file}`, isPart && !isDrawing ? { method: "POST", json: { pins: left.map((pin) => pin.id) } } : {});
      const href = URL.createObjectURL(await response.blob());
      h("a", { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      fill(complaint, reasonFor(error));
    }
    node.ariaBusy = null;
  }
  const [label, use] = t.exports[name];
  const properties = { type: "button", disabled: Boolean(objection) || (unsettled && !isDrawing), "data-file": file, onclick };
  const node = h("button.export", properties, option("download", label, objection || (isPart && isDrawing ? t.wholeMap : use)));
  return node;
}

export function openShare() {
  const [{ shown }, scope, complaint] = [state, scopeNow(), complaintLine()];
  const held = scope.unsettled ? t.exportsWait : scope.isPart ? t.exportsPart(scope.count, scope.all) : t.exportsAll;
  const thenClosed = (act) => () => {
    dialog.close();
    act();
  };
  const names = Object.keys(t.exports).filter((name) => shown.links[name]);
  const dialog = openDialog("share", t.shareTitle, [
    isMap(shown) ? linkPart(scope, thenClosed(openShare)) : [copyable(t.threadLink, location.href), h("p.help", t.threadNote)],
    names.length > 0 && [h("h3.overline", t.download), h("p.help", held)],
    h("div.exports", names.map((name) => exportButton(name, scope, complaint)), h("button.export", { type: "button", onclick: thenClosed(printAnswer) }, option("print", t.print, shown.itinerary && t.everyDayOnPaper))),
    complaint,
  ]);
}
