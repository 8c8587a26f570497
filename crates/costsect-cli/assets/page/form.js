// The form that states the problem. Its fields have the names of the command line's flags.

import { find, html } from "./dom.js";

/** @typedef {import("./server.js").Problem} Problem */

function controls() {
  const all = find("#problem").querySelectorAll("[name]");
  return /** @type {HTMLInputElement[]} */ ([...all]);
}

/** @param {string} name */
function control(name) {
  return /** @type {HTMLInputElement} */ (find(`#problem [name=${name}]`));
}

/** Shows only the fields that the choices so far give a meaning. */
export function arrangeForm() {
  for (const field of find("#problem").querySelectorAll("[data-when]")) {
    const [name, value] = (field.getAttribute("data-when") ?? "").split("=");
    field.toggleAttribute("hidden", control(name).value !== value);
  }
  control("cost").placeholder = control("source").value === "range" ? "x" : "as in the table";
}

/** Whether a field differs from its default. @param {HTMLInputElement} input */
function isSet(input) {
  if (input instanceof HTMLSelectElement) return input.selectedIndex > 0;
  return input.type === "checkbox" ? input.checked : input.value.trim() !== "";
}

/** @param {HTMLInputElement[]} inputs @returns {Problem} */
function valuesOf(inputs) {
  return Object.fromEntries(inputs.filter(isSet).map(({ name, value }) => [name, value]));
}

/** The problem that the visible fields state. */
export function readForm() {
  return valuesOf(controls().filter((input) => !input.closest("[hidden]")));
}

/** The hidden fields too, such as a table while the candidates are a range. */
export function readAllFields() {
  return valuesOf(controls());
}

/** @param {Problem} problem */
export function fillForm(problem) {
  for (const input of controls()) {
    const value = problem[input.name] ?? "";
    if (input.type === "checkbox") input.checked = value !== "";
    else input.value = value;
    if (input instanceof HTMLSelectElement && input.selectedIndex < 0) input.selectedIndex = 0;
    if (isSet(input)) input.closest("details")?.setAttribute("open", "");
  }
  arrangeForm();
}

/** Sets a field as if the user had. @param {string} name @param {string} value */
function setField(name, value) {
  const input = control(name);
  input.value = value;
  input.closest("details")?.setAttribute("open", "");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Offer} offer */
function offerLine({ field, lead, values }) {
  const buttons = values.map(([value, text]) => {
    const button = html("button", { type: "button" }, text);
    button.addEventListener("click", () => setField(field, value));
    return button;
  });
  return html("span", { class: "offer" }, lead, ...buttons);
}

/** @param {Notice} notice */
function noticeContent({ message, offers }) {
  return [message, ...offers.map(offerLine)];
}

/** Shows an error beside its field and the warnings below the form, in place of earlier ones.
 * @param {Notice | null} error @param {Notice[]} warnings */
export function showNotices(error, warnings) {
  const shown = controls().filter((input) => !input.closest("[hidden]"));
  const invalid =
    error?.field && (shown.find(({ name }) => name === error.field) ?? control("source"));
  for (const input of controls()) {
    const isInvalid = error !== null && input === invalid;
    input.ariaInvalid = isInvalid ? "true" : null;
    find(`#${input.name}-mistake`).replaceChildren(...(isInvalid ? noticeContent(error) : []));
  }
  if (invalid) invalid.closest("details")?.setAttribute("open", "");
  const notes = warnings.map((it) => html("p", { class: "note" }, "Note: ", ...noticeContent(it)));
  find("#warnings").replaceChildren(...notes);
}
