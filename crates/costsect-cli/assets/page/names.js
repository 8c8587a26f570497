// What the page calls candidates. Long labels are cut to the parts that tell them apart.

import { grouped } from "./amounts.js";
import { data } from "./data.js";
import { facts } from "./facts.js";

const SHORT_LABEL = 20;
const MAX_SHOWN_CHARS = 56;

/** @param {string} text @param {number} limit */
function withoutMiddle(text, limit) {
  const letters = [...text];
  if (letters.length <= limit) return text;
  const head = Math.floor(limit / 3);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - limit).join("")}`;
}

/** The end of a label, from the last `count` of its folders and scopes.
 * @param {string} label @param {number} count */
function tailOf(label, count) {
  return label
    .split(/(?<=[/\\]|::)(?=.)/)
    .slice(-count)
    .join("");
}

/** One label, in a few words. @param {string} label */
export function briefLabel(label) {
  const tail = label.length <= 2 * SHORT_LABEL ? label : tailOf(label, 1);
  return (tail === label ? "" : "…") + withoutMiddle(tail, 2 * SHORT_LABEL);
}

/** @param {string} label */
export function wordsOf(label) {
  return label.split(/(?<=[\s/\\:_.-])(?![\s/\\:_.-])/);
}

/** How many words all the lists start with, leaving each at least one. @param {string[][]} lists */
function sharedWords(lists) {
  const [model] = lists;
  return model.findIndex((word, index) =>
    lists.some((list) => list[index] !== word || index === list.length - 1),
  );
}

/** Each label without what it shares with the others. @param {string[]} labels */
export function distinguished(labels) {
  const distinct = [...new Set(labels)];
  if (distinct.every((label) => label.length <= SHORT_LABEL)) return labels;
  if (distinct.length === 1) return labels.map(briefLabel);
  const tails = distinct.map((label) => {
    const others = distinct.filter((other) => other !== label);
    for (let count = 1; label.length > 2 * SHORT_LABEL; count++) {
      const tail = tailOf(label, count);
      if (tail === label || !others.some((other) => other.endsWith(tail))) return tail;
    }
    return label;
  });
  const words = tails.map(wordsOf);
  const head = sharedWords(words);
  const foot = sharedWords(words.map((list) => list.slice(head).reverse()));
  return labels.map((label) => {
    const index = distinct.indexOf(label);
    const kept = words[index].slice(head, words[index].length - foot).join("");
    const isCut = head > 0 || tails[index] !== label;
    return `${isCut ? "…" : ""}${withoutMiddle(kept, MAX_SHOWN_CHARS)}${foot > 0 ? "…" : ""}`;
  });
}

/** @param {string} text */
export function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** Labels that are numbers would be taken for positions, so the page shows only the labels. */
export function hasNumberLabels() {
  return data.naming === "digits" || data.naming === "numbers";
}

export function hasTextLabels() {
  return data.naming === "text" || data.naming === "mixed";
}

/** @param {Position} position */
export function rowName(position) {
  return `row ${grouped(position)}`;
}

/** The number that a candidate goes by. @param {Position} position */
export function numeral(position) {
  if (data.naming === "mixed") return rowName(position);
  return hasNumberLabels() ? (facts.labels[position] ?? rowName(position)) : grouped(position);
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

/** @param {Span} span */
export function spanText({ from, to }) {
  return from === to ? numeral(from) : `${numeral(from)} to ${numeral(to)}`;
}

/** A position in about seven characters. @param {Position} position */
export function abridged(position) {
  return position.length <= 6
    ? numeral(position)
    : Number(position).toPrecision(2).replace("+", "");
}

/** Writes neighbours short, by leaving out the leading digits that they all share.
 * @param {Span} span @returns {(position: Position) => string} */
export function shortener({ from, to }) {
  if (hasNumberLabels() || from.length <= 6 || from.length < to.length - 1) return numeral;
  const kept = Math.max(3, `${BigInt(to) - BigInt(from)}`.length);
  return kept > 6 ? numeral : (position) => `…${position.slice(-kept)}`;
}
