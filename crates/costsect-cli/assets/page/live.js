// Starts the page that `costsect serve` shows, and keeps it in step with the form and the address.

import { data } from "./data.js";
import { find, inTurn, onPress, Unanswered } from "./dom.js";
import { consult } from "./facts.js";
import { arrangeForm, blame, fillForm, readForm } from "./form.js";
import { startFigures, startLesson } from "./lesson.js";
import { abandon, askServer, setStatus } from "./server.js";

/** @typedef {import("./server.js").Problem} Problem */

/** Long enough to pass over the keys of a quick typist. */
const TYPING_PAUSE_MS = 40;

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

/** The answer comes first, and then the parts that take longer.
 * @param {Problem} problem @param {() => void} onSolved */
async function showProblem(problem, onSolved) {
  const lesson = await askServer(problem, { ask: "lesson" });
  abandon();
  onSolved();
  blame(null);
  // The server's templates have escaped whatever the user wrote.
  find("#lesson").innerHTML = lesson.html;
  find("#lesson").classList.remove("stale");
  document.title = find("h1").textContent ?? "";
  startLesson(lesson, (question) => askServer(problem, question));
  if (data.firstProbe !== null) inTurn(find("#figures"))(showSlowParts);
}

async function showSlowParts() {
  const scores = await consult({ ask: "scores" });
  find("#scores").innerHTML = scores?.html ?? "";
  const more = await consult({ ask: "figures" });
  find("#figures").innerHTML = more?.html ?? "";
  if (more) startFigures(more.figures);
  if (window.scrollY === 0) document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

async function solveForm(onSolved = () => {}) {
  const earlier = wanted;
  abandon((problem) => problem === earlier);
  wanted = readForm();
  setStatus(null);
  find("#lesson").classList.add("stale");
  await showProblem(wanted, onSolved).catch((error) => {
    if (!(error instanceof Unanswered)) throw error;
    if (error.message) blame(error.field, error.message);
  });
}

function solveAddress() {
  const stated = Object.fromEntries(new URLSearchParams(location.search));
  fillForm(location.search ? stated : JSON.parse(find("#first-problem").textContent ?? ""));
  editedField = null;
  return solveForm(() => {
    history.replaceState(null, "", queryOf(wanted) + location.hash);
    shownQuery = location.search;
  });
}

/** @param {EventTarget | null} field */
function solveEdit(field) {
  clearTimeout(typingTimer);
  solveForm(() => {
    const address = queryOf(wanted);
    if (address === location.search) return;
    if (field !== null && field === editedField) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    editedField = field;
    shownQuery = location.search;
  });
}

find("#problem").addEventListener("input", ({ target }) => {
  arrangeForm();
  clearTimeout(typingTimer);
  if (target instanceof HTMLSelectElement) solveEdit(null);
  else typingTimer = window.setTimeout(() => solveEdit(target), TYPING_PAUSE_MS);
});
find("#problem").addEventListener("focusout", () => {
  editedField = null;
});
find("#problem").addEventListener("submit", (event) => {
  event.preventDefault();
  editedField = null;
  solveEdit(null);
});
window.addEventListener("popstate", () => {
  if (location.search !== shownQuery) solveAddress();
  shownQuery = location.search;
});
onPress("#stop", () => {
  abandon();
  setStatus("stopped", "Stopped.");
});
onPress("#retry", () => solveEdit(null));
solveAddress();
