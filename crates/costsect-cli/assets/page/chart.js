// A chart with one point selected, by pointer or by keyboard, and explained below it.
// Its series differ in shape, and not only in colour.

import { brief, roughly, unitFor, writerFor } from "./amounts.js";
import { clamp, find, onWidth, svg } from "./dom.js";
import { abridged, numeral } from "./names.js";

const CHART = { height: 300, top: 52, bottom: 272, right: 10 };
const LETTER_WIDTH = 7;
const MAX_BARS = 50;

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
function frameOf({ positions, series, dense }, width) {
  const values = series.flatMap(({ amounts }) => amounts.map(roughly));
  const [first, last] = [BigInt(positions[0]), BigInt(positions[positions.length - 1])];
  const count = Number(last - first) + 1;
  const hasBars =
    count === positions.length && count <= MAX_BARS && count * series.length * 9 < width;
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
function axes({ positions }, { width, left, slot, hasBars, levels, marks, xs, y }) {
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

/** @param {Series["look"]} look @param {number} x @param {number} y */
function dot(look, x, y) {
  return look === "plan"
    ? `M${x - 2} ${y}a2 2 0 1 0 4 0a2 2 0 1 0-4 0`
    : `M${x - 2.5} ${y - 2.5}l5 5m0-5l-5 5`;
}

/** @param {Plot} plot @param {Frame} frame */
function bars({ series }, { slot, xs, y }) {
  const width = Math.min((slot * 0.76) / series.length, 56);
  const room = Math.floor((width + 4) / 6.5);
  const write = writerFor(
    series.flatMap(({ amounts }) => amounts),
    room,
  );
  return series.flatMap(({ look, amounts }, order) =>
    amounts.flatMap((amount, index) => {
      const [x, top] = [xs[index] + (order - series.length / 2) * width, y(roughly(amount))];
      const bar = svg("rect", {
        class: look,
        x: x + 1,
        y: top,
        width: width - 2,
        height: CHART.bottom - top,
        rx: 1.5,
      });
      const place = { x: x + width / 2, y: top - 5, "text-anchor": "middle" };
      return write ? [bar, svg("text", place, write(amount))] : [bar];
    }),
  );
}

/** @param {Plot} plot @param {Frame} frame */
function marks(plot, frame) {
  if (frame.hasBars) return bars(plot, frame);
  return plot.series.toReversed().map(({ look, amounts }) => {
    const points = amounts.map((amount, index) => [frame.xs[index], frame.y(roughly(amount))]);
    const d =
      plot.dense === "line"
        ? `M${points.join("L")}`
        : points.map(([x, y]) => dot(look, x, y)).join("");
    return svg("path", { class: `${look} ${plot.dense}`, d });
  });
}

/** @param {Series[]} series */
function keyWidth(series) {
  return series.reduce((total, { name }) => total + 24 + (LETTER_WIDTH - 1) * name.length, 0);
}

/** The title, and a key if there are two series. @param {Plot} plot @param {Frame} frame */
function legend({ title, series }, { width, hasBars }) {
  const keys = series.flatMap(({ name, look }, order) => {
    const x = width - keyWidth(series.slice(order));
    const sample = hasBars
      ? svg("rect", { class: look, x, y: 4, width: 10, height: 10, rx: 1.5 })
      : svg("path", { class: `${look} dots`, d: dot(look, x + 5, 9) });
    return [sample, svg("text", { x: x + 16, y: 13 }, name)];
  });
  return [svg("text", { class: "title", y: 13 }, title), ...(series.length > 1 ? keys : [])];
}

/** @type {Record<string, number | undefined>} */
const CHART_KEYS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

/** @param {Plot} plot @param {Frame} frame */
function flagAt({ flag, start, series }, { left, width, xs, y, hasBars }) {
  if (flag === undefined) return [];
  // A line dips to this point, so it leaves room only below.
  const [x, way] = [xs[start], hasBars ? -1 : 1];
  const tip = y(roughly(series[0].amounts[start])) + (hasBars ? -20 : 4);
  const place = {
    x: clamp(x, left + 3 * flag.length, width - 3.5 * flag.length),
    y: tip + 4 + 16 * way,
    "text-anchor": "middle",
  };
  return [
    svg("path", { class: "flag", d: `M${x} ${tip}l-5 ${8 * way}h10z` }),
    svg("text", { class: "flag", ...place }, flag),
  ];
}

/** @param {string} section @param {Plot} plot */
export function startChart(section, plot) {
  const [chart, readout] = [find(`${section} .chart`), find(`${section} .readout`)];
  const cursor = svg("rect", {
    class: "cursor",
    y: CHART.top - 30,
    height: CHART.bottom - CHART.top + 30,
    rx: 4,
  });
  const last = plot.positions.length - 1;
  let [frame, selected] = [frameOf(plot, chart.clientWidth), plot.start];

  /** @param {number} index */
  function select(index) {
    selected = clamp(index, 0, last);
    const width = Math.max(frame.slot, 5);
    cursor.setAttribute("x", `${frame.xs[selected] - width / 2}`);
    cursor.setAttribute("width", `${width}`);
    readout.replaceChildren(...plot.explain(selected));
    chart.ariaValueNow = `${selected}`;
    chart.ariaValueText = readout.children[0].textContent;
  }

  /** @param {PointerEvent} event */
  function point({ clientX }) {
    const distances = frame.xs.map((x) => Math.abs(chart.getBoundingClientRect().x + x - clientX));
    select(distances.indexOf(Math.min(...distances)));
  }

  chart.ariaValueMax = `${last}`;
  chart.addEventListener("pointerdown", point);
  chart.addEventListener("pointermove", point);
  chart.addEventListener("keydown", (event) => {
    const step = CHART_KEYS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    select(selected + step);
  });
  onWidth(chart, () => {
    frame = frameOf(plot, chart.clientWidth);
    const layers = [
      cursor,
      ...axes(plot, frame),
      ...marks(plot, frame),
      ...legend(plot, frame),
      ...flagAt(plot, frame),
    ];
    chart.replaceChildren(svg("svg", { width: frame.width, height: CHART.height }, ...layers));
    select(selected);
  });
}
