// The form that states the problem. Its fields have the names of the command line's flags.

import { find } from "./dom.js";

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

/** Explains a mistake beside its field, and clears any other.
 * @param {string | null} name @param {string} message */
export function showFieldError(name, message = "") {
  const shown = controls().filter((input) => !input.closest("[hidden]"));
  const invalid = name && (shown.find((input) => input.name === name) ?? control("source"));
  for (const input of controls()) {
    input.ariaInvalid = input === invalid ? "true" : null;
    find(`#${input.name}-mistake`).textContent = input === invalid ? message : "";
  }
  if (invalid) invalid.closest("details")?.setAttribute("open", "");
}
