// Starts the page that `costsect serve` shows, and keeps it in step with the form and the address.

import { data } from "./data.js";
import { actionQueue, find, onPress, RequestFailed, retryFailedActions } from "./dom.js";
import { request } from "./facts.js";
import { arrangeForm, fillForm, readAllFields, readForm, showNotices } from "./form.js";
import { startFigures, startPage } from "./page.js";
import { abortRequests, askServer, setStatus } from "./server.js";

/** @typedef {import("./server.js").Problem} Problem */

/** Long enough to pass over the keys of a quick typist. */
const TYPING_PAUSE_MS = 40;
/** The server takes no address beyond 2 MiB. */
const MAX_QUERY_CHARS = 1_000_000;

/** The problem that the form last stated. @type {Problem} */
let wanted = {};
/** The field that made the newest entry of the history. More typing in it replaces that entry.
 * @type {EventTarget | null} */
let editedField = null;
let typingTimer = 0;
/** A link within the page also makes an entry in the history, but for the same problem. */
let shownQuery = location.search;

/** @param {Problem} problem */
function queryOf(problem) {
  return `?${new URLSearchParams(problem)}`;
}

/** The answer comes first, and then the parts that take longer. @param {Problem} problem */
async function showProblem(problem) {
  const reply = await askServer(problem, { ask: "page" });
  abortRequests();
  showNotices(null, reply.warnings);
  // The server's templates have escaped whatever the user wrote.
  find("#solution").innerHTML = reply.html;
  find("#solution").classList.remove("stale");
  document.title = find("h1").textContent ?? "";
  startPage(reply, queryOf(problem), (question) => askServer(problem, question));
  if (data.firstProbe !== null) actionQueue(find("#figures"))(showSlowParts);
}

async function showSlowParts() {
  const scores = await request({ ask: "scores" });
  find("#scores").innerHTML = scores?.html ?? "";
  const more = await request({ ask: "figures" });
  find("#figures").innerHTML = more?.html ?? "";
  if (more) startFigures(more.figures);
  if (window.scrollY === 0) document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

async function solveForm() {
  clearTimeout(typingTimer);
  const earlier = wanted;
  abortRequests((problem) => problem === earlier);
  wanted = readForm();
  setStatus(null);
  find("#solution").classList.add("stale");
  await showProblem(wanted).catch((error) => {
    if (!(error instanceof RequestFailed)) throw error;
    if (error.notice) showNotices(error.notice, []);
  });
}

/** Records the form in the history, whether or not it can be solved. The entry's state has every
 * field, and its address those that state the problem. @param {boolean} isNewEntry */
function recordForm(isNewEntry, hash = "") {
  const fields = readForm();
  if (queryOf(fields).length > MAX_QUERY_CHARS) delete fields.table;
  const address = queryOf(fields) + hash;
  try {
    history[isNewEntry ? "pushState" : "replaceState"](readAllFields(), "", address);
  } catch {
    // Browsers limit how often the history may change. The pause after typing records it again.
  }
  shownQuery = location.search;
}

function restoreForm() {
  const stated = location.search
    ? Object.fromEntries(new URLSearchParams(location.search))
    : JSON.parse(find("#first-problem").textContent ?? "");
  fillForm(history.state ?? stated);
  editedField = null;
}

find("#problem").addEventListener("input", ({ target }) => {
  const isTyped = !(target instanceof HTMLSelectElement);
  arrangeForm();
  recordForm(target !== editedField);
  editedField = isTyped ? target : null;
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(
    () => {
      recordForm(false);
      solveForm();
    },
    isTyped ? TYPING_PAUSE_MS : 0,
  );
});
find("#problem").addEventListener("focusout", () => {
  editedField = null;
});
find("#problem").addEventListener("submit", (event) => {
  event.preventDefault();
  editedField = null;
  solveForm();
});
window.addEventListener("popstate", () => {
  if (history.state !== null || location.search !== shownQuery) restoreForm();
  recordForm(false, location.hash);
  if (queryOf(readForm()) !== queryOf(wanted)) solveForm();
});
onPress("#stop", () => {
  abortRequests();
  setStatus("stopped", "Stopped.");
});
onPress("#retry", () => {
  setStatus(null);
  if (find("#solution").classList.contains("stale")) solveForm();
  else retryFailedActions();
});
restoreForm();
recordForm(false, location.hash);
solveForm();
