// The conversation: asking, changing, following a run, and opening a thread from the address.

import { t } from "../words/index.js";
import { hasResult, isMap, pinCount, pinsOf } from "./answers.js";
import { get, mistakesIn, persistently, reasonFor, request, startRun } from "./api.js";
import { announce, keepingPlace } from "./dom.js";
import { answerOf } from "./events.js";
import { fetchPinsUpTo } from "./pages.js";
import { setup } from "./setup.js";
import { FRESH_VIEW, NO_THREAD, state, update } from "./store.js";
import { gist } from "./wording.js";

const MOVED_ON = 409;
let visit = new AbortController(); // ends when the user leaves the thread

const fetched = (path, signal) => persistently(() => get(path, { signal }), signal);

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function viewKept(answer, pins) {
  const day = state.day <= (answer.itinerary?.days.length ?? 0) ? state.day : 0;
  const selected = pins.find((pin) => pin.id === state.selected?.id && (!day || pin.day === day)) ?? null;
  const isSameKind = Boolean(answer.itinerary) === Boolean(state.shown?.itinerary);
  return isSameKind ? { day, selected, lit: null, placing: null } : FRESH_VIEW;
}

function hasSamePins(answer, pins) {
  const both = pins.slice(0, state.pins.length);
  return both.length > 0 && pinCount(answer) === pinCount(state.shown) && both.every(({ id }, at) => id === state.pins[at].id);
}

async function showing(answer, signal, keepsView = false) {
  if (answer === state.shown) return {};
  if (keepsView) await fetchPinsUpTo(Math.max(state.selected?.number ?? 0, state.firstListed + 1), answer, signal);
  const overlays = answer && isMap(answer) ? await fetched(`maps/${answer.id}/overlays.geojson`, signal) : null;
  const pins = overlays ? pinsOf(answer, overlays.view) : [];
  const keeps = Boolean(answer && keepsView) || hasSamePins(answer, pins);
  return { ...(keeps ? viewKept(answer, pins) : FRESH_VIEW), shown: answer, before: null, overlays, pins, keepsView: keeps };
}

async function finish(id, question, { signal, byHand, again, pictures }) {
  const onStep = (step) => state.run.quiet || update({ run: { ...state.run, steps: [...state.run.steps, step] } });
  const answer = await answerOf(id, onStep, signal);
  const view = hasResult(answer) ? { ...(await showing(answer, signal, byHand)), before: state.shown } : {};
  const note = byHand ? { tone: wasRefused(answer) ? "refused" : "done", text: gist(answer) } : null;
  const show = () => update({ ...view, note, run: null, turns: [...state.turns, { id, question, answer, again, byHand, pictures }] });
  if (byHand) keepingPlace(show);
  else show();
  announce(gist(answer));
  return answer;
}

const wasRefused = ({ status }) => ["needs_input", "failed"].includes(status);

/** The answer that the user has in mind. If the thread has moved on from it, the server refuses the turn. */
const base = () => state.viewing ?? state.turns.findLast(({ answer, status }) => (answer?.status ?? status) !== "failed")?.id;

/** Gives the `answer`, or the `error` that it was refused with and its `reason`. */
async function take(path, body, question, options = {}) {
  if (state.run) return { reason: t.busy };
  const { signal } = visit;
  const again = () => take(path, body, question, { ...options, onAccepted: null });
  const situation = { thread: state.thread, today: today(), ...(path === "maps" && { base: base(), locale: navigator.language }) };
  update({ run: { question, steps: [], quiet: options.quiet }, problem: null, complaint: "", placing: null });
  announce(t.working);
  try {
    const { id, thread } = await startRun(path, { ...body, ...situation }, signal);
    options.onAccepted?.();
    if (!state.thread) history.pushState(null, "", `#${thread}`);
    update({ thread, viewing: null, run: { ...state.run, id } });
    return { answer: await finish(id, question, { ...options, signal, again }) };
  } catch (error) {
    if (signal.aborted) return { reason: t.stoppedWaiting };
    const reason = error.status === MOVED_ON ? (state.viewing ? t.wasEarlier : t.wasBehind) : reasonFor(error);
    const problem = state.run.id ? { question, message: reason, retry: followTheAddress } : null;
    if (error.status === MOVED_ON) await catchUp().catch(() => {});
    update({ run: null, problem });
    return problem ? {} : { error, reason };
  }
}

function complainOf({ error, reason }, question) {
  const isTooLong = error?.status === 422 && question.length > setup.longestQuestion;
  if (error) update({ complaint: isTooLong ? t.tooLong(question.length, setup.longestQuestion) : reason });
}

/** `onAccepted` is called once the server has the question, and not before: until then it stays where it was typed. */
export async function ask(question, attachments = [], onAccepted = null) {
  const having = (kind) => attachments.filter((each) => each.kind === kind);
  const [files, images] = ["file", "image"].map((kind) => having(kind).map(({ id }) => id));
  const title = attachments.map(({ name }) => name).join(", ").slice(0, 120);
  const asked = question ? { question } : { request: { goal: "search", language: state.language, title } };
  const pictures = having("image").map(({ file }) => file);
  complainOf(await take("maps", { ...asked, files, images, here: state.here }, question || title, { onAccepted, pictures }), question);
}

/** Sends edits. Gives the reason why they were not made, or nothing. */
export async function change(edits, more = {}, options = {}) {
  const { answer, error, reason } = await take("maps", { edits, ...more }, "", { quiet: true, byHand: true, ...options });
  if (error || reason === t.busy) update({ note: { tone: "refused", text: reason } });
  return answer ? (wasRefused(answer) ? gist(answer) : "") : reason;
}

export const edit = (...edits) => change(edits);

/** The same request, of these files. */
export const useFiles = (files, options) => change([{ op: "set_goal", goal: state.shown.reading.request.goal }], { files }, options);

/** After the sources have changed. A plan is made afresh, as it may have had nothing to choose from. */
export async function askAgain({ question, answer }) {
  if (answer.status === "needs_input" && question) return ask(question);
  const request = { ...answer.reading.request, plan: [], unread: [] };
  return complainOf(await take("maps", { request, here: state.here }, question || request.title), "");
}

/** Answers what waited for a position or hangs on it, and otherwise shows what is around. */
export async function sendPosition({ quiet = false } = {}) {
  const asked = state.thread ? {} : { request: { goal: "around", language: state.language } };
  complainOf(await take("maps", { ...asked, here: state.here }, quiet ? "" : t.myLocation, { quiet }), "");
}

/** Gives the checker's mistakes, if it was refused for them. */
export async function runProgram(program) {
  const { error, reason } = await take("programs", { program, here: state.here }, "", { quiet: true });
  const mistakes = error ? mistakesIn(error) : [];
  if (error && !mistakes.length) update({ complaint: reason });
  return mistakes;
}

export async function stop() {
  if (!state.run?.id || state.reconnect) {
    visit.abort();
    visit = new AbortController();
    // The server may have taken the turn, so only a fresh look at the thread can tell how it stands.
    const problem = state.run.id ? { question: state.run.question, message: t.stoppedWaiting, retry: followTheAddress } : null;
    return update({ run: null, problem, complaint: problem ? "" : t.stoppedWaiting });
  }
  await request(`maps/${state.run.id}/cancel`, { method: "POST" }).catch((error) => update({ complaint: reasonFor(error) }));
}

async function lastAmong(turns, fits, signal) {
  for (const turn of turns.toReversed()) {
    turn.answer ??= await fetched(`maps/${turn.id}?first_page=true`, signal);
    if (fits(turn.answer)) return turn.answer;
  }
  return null;
}

/** Shows the thread as it stood after an earlier turn, or with null after the last. */
export async function view(id, known = state.turns, keepsView = false) {
  const { signal } = visit;
  const turns = known.map((turn) => ({ ...turn }));
  const upTo = id ? turns.slice(0, turns.findIndex((turn) => turn.id === id) + 1) : turns;
  const result = await lastAmong(upTo, hasResult, signal);
  const viewing = id === turns.at(-1)?.id ? null : id;
  update({ ...(await showing(result, signal, keepsView)), turns, viewing, note: null });
}

/** From the answer to a side question, back to the map or plan that it left standing. */
export async function backToTheMap() {
  const { signal } = visit;
  const standing = await lastAmong(state.turns, (answer) => isMap(answer) && !answer.is_glance, signal);
  if (standing) update({ ...(await showing(standing, signal)), following: false });
}

const turnsAt = (thread, limit, cursor = "") => `threads/${encodeURIComponent(thread)}?${new URLSearchParams({ limit, cursor })}`;

async function turnsOf(thread, signal) {
  const turns = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await fetched(turnsAt(thread, 200, cursor), signal);
    turns.unshift(...page.items.toReversed());
    cursor = page.next_cursor;
  }
  return turns;
}

/** Takes the thread as the server has it, and keeps the view. */
export async function catchUp() {
  const turns = await turnsOf(state.thread, visit.signal);
  await view(null, turns.filter(({ status }) => status !== "running"), true);
}

/** When the user comes back to this tab, another may have changed the thread. */
export async function checkForNews() {
  const { thread, turns } = state;
  const isIdle = () => state.turns === turns && turns.length > 0 && !state.run && !state.viewing && !state.locked && !state.placing;
  if (document.hidden || !isIdle()) return;
  const { signal } = visit;
  try {
    const [latest] = (await get(turnsAt(thread, 1), { signal })).items;
    if (!isIdle() || latest.status === "running" || latest.id === turns.at(-1).id) return;
    await catchUp();
    update({ note: { tone: "news", text: t.caughtUp } });
  } catch (error) {
    if (error.status === 404) giveUp(error, signal);
  }
}

/** The address holds the thread, so that a reload, a bookmark and the back button all work. */
export async function followTheAddress() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const thread = location.hash.slice(1);
  update({ ...NO_THREAD, thread: thread || null });
  if (!thread) return;
  try {
    const turns = await turnsOf(thread, signal);
    const running = turns.at(-1)?.status === "running" && turns.pop();
    await view(null, turns);
    if (!running) return;
    update({ run: { id: running.id, question: running.question, steps: [] } });
    finish(running.id, running.question, { signal }).catch((error) => giveUp(error, signal));
  } catch (error) {
    giveUp(error, signal);
  }
}

function giveUp(error, signal) {
  if (signal.aborted) return;
  const isGone = error.status === 404;
  update({ ...NO_THREAD, problem: { message: isGone ? t.threadGone : reasonFor(error), retry: !isGone && followTheAddress } });
}

/** With no thread, the first screen. */
export function openThread(thread) {
  history.pushState(null, "", thread ? `#${thread}` : location.pathname);
  return followTheAddress();
}
