// Asks `costsect serve`, and shows the progress of whatever is slow.

import { find, RequestFailed, retryFailedActions } from "./dom.js";

/** @typedef {Record<string, string>} Problem The fields of the form. */
/** @typedef {{task: string, fraction: number | null}} Progress */
/** @typedef {{progress?: Progress, reply?: Reply, refusal?: Notice}} Message */

/** Quick answers show no progress, which would only flicker. */
const QUIET_MS = 300;
const TOO_LARGE = 413;

/** The questions that await an answer. @type {Map<AbortController, Problem>} */
const pending = new Map();
/** Whether the last request found no server. */
let isOffline = false;

/** @param {"working" | "stopped" | null} state */
export function setStatus(state, words = "") {
  find("#status").hidden = state === null;
  find("#status").className = state ?? "";
  find("#status span").textContent = words;
}

/** @param {Progress} progress @param {number} elapsed */
function showProgress({ task, fraction }, elapsed) {
  setStatus("working", `${task}… ${Math.floor(elapsed / 1000)} s`);
  if (fraction === null) find("#status progress").removeAttribute("value");
  else find("#status progress").setAttribute("value", `${fraction}`);
}

/** Disconnects, which makes the server end the work. @param {(problem: Problem) => boolean} test */
export function abortRequests(test = () => true) {
  for (const [controller, problem] of pending) {
    if (test(problem)) controller.abort();
  }
}

/** The messages of a response, one a line. @param {Response} response
 * @returns {AsyncGenerator<Message>} */
async function* messagesIn(response) {
  if (!response.ok || response.body === null) {
    const field = response.status === TOO_LARGE ? "table" : null;
    yield { refusal: { message: await response.text(), field, offers: [] } };
    return;
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (partial + part.value).split("\n");
    partial = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {Problem} problem @param {Question} question @param {AbortSignal} signal */
async function exchange(problem, question, signal) {
  const [body, started] = [JSON.stringify({ problem, question }), performance.now()];
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/ask", { method: "POST", headers, body, signal });
  /** @type {Message} */
  let last = {};
  for await (last of messagesIn(response)) {
    const elapsed = performance.now() - started;
    if (last.progress && elapsed > QUIET_MS) showProgress(last.progress, elapsed);
  }
  return last;
}

/** Throws `RequestFailed` if there is no reply, and shows why unless a field caused it.
 * @param {Problem} problem @param {Question} question */
export async function askServer(problem, question) {
  const controller = new AbortController();
  pending.set(controller, problem);
  /** @type {Message} */
  const { reply, refusal } = await exchange(problem, question, controller.signal).catch(() => ({}));
  pending.delete(controller);
  if (pending.size === 0 && find("#status").className === "working") setStatus(null);
  if (controller.signal.aborted) throw new RequestFailed();
  if (isOffline && (reply || refusal)) {
    isOffline = false;
    setStatus(null);
    retryFailedActions();
  }
  if (reply) return reply;
  isOffline = refusal === undefined;
  const message = refusal?.message ?? "The server does not answer. Is costsect serve running?";
  if (!refusal?.field) setStatus("stopped", message);
  throw new RequestFailed(refusal ?? { message, field: null, offers: [] });
}
