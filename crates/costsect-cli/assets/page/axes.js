// Where a chart puts its points, and the lines to read them by.

import { brief, roughly, unitFor } from "./amounts.js";
import { svg } from "./dom.js";
import { abridged, numeral } from "./words.js";

export const CHART = { height: 300, top: 52, bottom: 272, right: 10 };
const LETTER_WIDTH = 7;
const MOST_BARS = 50;

/** Round values that enclose `least` to `most`. @param {number} least @param {number} most */
function ticks(least, most) {
  const [unit] = unitFor(most);
  const wanted = Math.max((most - least) / 5, most * 1e-6) / unit || 1;
  const power = 10 ** Math.floor(Math.log10(wanted));
  const step = unit * power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const lowest = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - lowest, 1) + 1;
  return Array.from({ length: count }, (_, index) => (lowest + index) * step);
}

/** @param {Plot} plot @param {number} width */
export function frameOf({ positions, series, dense }, width) {
  const values = series.flatMap(({ amounts }) => amounts.map(roughly));
  const [first, last] = [BigInt(positions[0]), BigInt(positions[positions.length - 1])];
  const count = Number(last - first) + 1;
  const hasBars =
    count === positions.length && count <= MOST_BARS && count * series.length * 9 < width;
  // A bar must start at zero. A line may close in on what varies.
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const floor = hasBars || dense === "dots" ? 0 : Math.max(0, least - (most - least) / 6);
  const levels = ticks(floor, most);
  const marks = levels.map((level) => brief(level, 7, most));
  const left = 12 + LETTER_WIDTH * Math.max(...marks.map((mark) => mark.length));
  const slot = (width - left - CHART.right) / count;
  const [low, high] = [levels[0], levels[levels.length - 1]];
  /** @param {number} value */
  const y = (value) => CHART.bottom - ((value - low) / (high - low)) * (CHART.bottom - CHART.top);
  const xs = positions.map((position) => left + (Number(BigInt(position) - first) + 0.5) * slot);
  return { width, left, slot, hasBars, levels, marks, xs, y };
}

/** @typedef {ReturnType<typeof frameOf>} Frame */

/** @param {Plot} plot @param {Frame} frame */
export function axes({ positions }, { width, left, slot, hasBars, levels, marks, xs, y }) {
  const end = width - CHART.right;
  const rules = levels.flatMap((level, index) => [
    svg("path", { class: "rule", d: `M${left} ${y(level)}H${end}` }),
    svg("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, marks[index]),
  ]);
  const last = positions.length - 1;
  const fits = 2 * numeral(positions[last]).length * LETTER_WIDTH < end - left;
  const write = fits ? numeral : abridged;
  /** @param {number} index @param {number} x @param {string} anchor */
  const name = (index, x, anchor) =>
    svg("text", { x, y: CHART.bottom + 20, "text-anchor": anchor }, write(positions[index]));
  if (hasBars && numeral(positions[last]).length * LETTER_WIDTH + 3 < slot) {
    return [...rules, ...xs.map((x, index) => name(index, x, "middle"))];
  }
  return [...rules, name(0, left, "start"), name(last, end, "end")];
}
