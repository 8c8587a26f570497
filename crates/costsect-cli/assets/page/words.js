// What the page calls things.

import { grouped } from "./amounts.js";
import { data } from "./data.js";

export const PROBE = data.isPassFail ? "probe" : "guess";
export const BY_OBJECTIVE = data.isOnAverage ? "on average" : "at worst";

/** @param {string} text */
export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** A candidate in a sentence. The marks keep a right-to-left label from reordering the rest.
 * @param {Position} position */
export function mention(position) {
  const label = data.labels[position];
  return label ? `${grouped(position)} (\u2068${label}\u2069)` : grouped(position);
}

/** @param {Stretch} stretch */
export function span({ from, to }) {
  return from === to ? grouped(from) : `${grouped(from)} to ${grouped(to)}`;
}

/** A position in at most seven characters. @param {Position} position */
export function abridged(position) {
  return position.length <= 6
    ? grouped(position)
    : Number(position).toPrecision(2).replace("+", "");
}

/** Writes neighbours short, by leaving out the leading digits that they all share.
 * @param {Stretch} stretch @returns {(position: Position) => string} */
export function shortener({ from, to }) {
  if (from.length <= 6 || from.length < to.length - 1) return grouped;
  const kept = Math.max(3, `${BigInt(to) - BigInt(from)}`.length);
  return kept > 6 ? grouped : (position) => `…${position.slice(-kept)}`;
}
