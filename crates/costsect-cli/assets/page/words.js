// What the page calls things.

import { grouped } from "./amounts.js";
import { data } from "./data.js";
import { facts } from "./facts.js";
import { briefLabel } from "./labels.js";

/** @param {string} text */
export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** Labels that are numbers would be taken for positions, so the page shows only the labels. */
export function hasNumberLabels() {
  return data.naming === "digits" || data.naming === "numbers";
}

/** The number that a candidate goes by. @param {Position} position */
export function numeral(position) {
  return hasNumberLabels() ? (facts.labels[position] ?? `row ${position}`) : grouped(position);
}

/** The label that goes beside a candidate's number. @param {Position} position */
export function labelOf(position) {
  return hasNumberLabels() ? undefined : facts.labels[position];
}

/** A candidate in a sentence. The marks keep a right-to-left label from reordering the rest.
 * @param {Position} position @param {(label: string) => string} write */
export function mention(position, write = (label) => label) {
  const label = labelOf(position);
  return label ? `${numeral(position)} (\u2068${write(label)}\u2069)` : numeral(position);
}

/** A candidate in a sentence that has little room. @param {Position} position */
export function briefMention(position) {
  return mention(position, briefLabel);
}

/** @param {Stretch} stretch */
export function span({ from, to }) {
  return from === to ? numeral(from) : `${numeral(from)} to ${numeral(to)}`;
}

/** A position in about seven characters. @param {Position} position */
export function abridged(position) {
  return position.length <= 6
    ? numeral(position)
    : Number(position).toPrecision(2).replace("+", "");
}

/** Writes neighbours short, by leaving out the leading digits that they all share.
 * @param {Stretch} stretch @returns {(position: Position) => string} */
export function shortener({ from, to }) {
  if (hasNumberLabels() || from.length <= 6 || from.length < to.length - 1) return numeral;
  const kept = Math.max(3, `${BigInt(to) - BigInt(from)}`.length);
  return kept > 6 ? numeral : (position) => `…${position.slice(-kept)}`;
}
