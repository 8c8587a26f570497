// Draws a chart's series. They differ in shape, and not only in colour.

import { roughly, writerFor } from "./amounts.js";
import { CHART } from "./axes.js";
import { svg } from "./dom.js";

/** @typedef {import("./axes.js").Frame} Frame */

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
export function marks(plot, frame) {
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

/** The title, and a key if there are two series. @param {Plot} plot @param {Frame} frame */
export function legend({ title, series }, { width, hasBars }) {
  const keys = series.flatMap(({ name, look }, order) => {
    const x = width - 205 + 85 * order;
    const sample = hasBars
      ? svg("rect", { class: look, x, y: 4, width: 10, height: 10, rx: 1.5 })
      : svg("path", { class: `${look} dots`, d: dot(look, x + 5, 9) });
    return [sample, svg("text", { x: x + 16, y: 13 }, name)];
  });
  return [svg("text", { class: "title", y: 13 }, title), ...(series.length > 1 ? keys : [])];
}
