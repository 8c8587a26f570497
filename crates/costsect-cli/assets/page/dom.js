// Builds elements. Text always goes in as text, so no label can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function withContent(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function html(tag, attributes, ...children) {
  return withContent(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  return withContent(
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

/** @param {string} selector @param {(event: MouseEvent) => void} act */
export function onPress(selector, act) {
  const button = find(selector);
  button.addEventListener("click", (event) => button.ariaDisabled === "true" || act(event));
}

/** Whether a click is the second of a double click. @param {MouseEvent} event */
export function isRepeat(event) {
  return event.detail > 1;
}

/** Calls `draw` now, and whenever the element's width changes.
 * @param {HTMLElement} element @param {() => void} draw */
export function onWidth(element, draw) {
  let width = element.clientWidth;
  draw();
  const redraw = () => {
    if (!element.isConnected) return window.removeEventListener("resize", redraw);
    if (width !== element.clientWidth) draw();
    width = element.clientWidth;
  };
  window.addEventListener("resize", redraw);
}

/** A request that was refused, aborted or not answered. The reason is already on show. */
export class RequestFailed extends Error {
  /** @param {Notice} [notice] Absent if the request was aborted. */
  constructor(notice) {
    super(notice?.message);
    this.notice = notice;
  }
}

/** For each section whose last action failed, a way to queue it again.
 * @type {Map<HTMLElement, () => void>} */
const failedActions = new Map();

export function retryFailedActions() {
  for (const retry of [...failedActions.values()]) retry();
}

/** Runs a section's actions one after another, since each may wait for the server.
 * @param {HTMLElement} section */
export function actionQueue(section) {
  let last = Promise.resolve();
  /** @param {() => Promise<unknown>} action */
  return function enqueue(action) {
    failedActions.delete(section);
    const turn = last.then(async () => {
      try {
        if (section.isConnected) await action();
      } catch (error) {
        if (!(error instanceof RequestFailed)) reportError(error);
        else if (last === turn) failedActions.set(section, () => enqueue(action));
      }
      if (last === turn) section.ariaBusy = "false";
    });
    last = turn;
    section.ariaBusy = "true";
  };
}

/** Text in full, with a button that copies it. @param {string} text */
export function copyable(text) {
  const [name, button] = [html("bdi", {}, text), html("button", { type: "button" }, "Copy")];
  button.addEventListener("click", () => {
    // Where the clipboard is forbidden, the selection is there to copy by hand.
    getSelection()?.selectAllChildren(name);
    navigator.clipboard?.writeText(text).catch(() => {});
  });
  return html("span", { class: "whole-name" }, name, " ", button);
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
