// Builds elements. Text always goes in as text, so no label can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function furnished(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function html(tag, attributes, ...children) {
  return furnished(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  return furnished(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/** @param {string} selector */
export function find(selector) {
  const element = document.querySelector(selector);
  if (element === null) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (element);
}

/** @param {string} selector */
export function findInput(selector) {
  return /** @type {HTMLInputElement} */ (find(selector));
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {string} selector @param {boolean} isEnabled */
export function enable(selector, isEnabled) {
  find(selector).ariaDisabled = `${!isEnabled}`;
}

/** @param {string} selector @param {() => void} act */
export function onPress(selector, act) {
  const button = find(selector);
  button.addEventListener("click", () => button.ariaDisabled === "true" || act());
}

/** Calls `draw` now, and whenever the element's width changes.
 * @param {HTMLElement} element @param {() => void} draw */
export function onWidth(element, draw) {
  let width = element.clientWidth;
  draw();
  window.addEventListener("resize", () => {
    if (width !== element.clientWidth) draw();
    width = element.clientWidth;
  });
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
