// A chart with one point selected, by pointer or by keyboard, and explained below it.

import { roughly } from "./amounts.js";
import { axes, CHART, frameOf } from "./axes.js";
import { clamp, find, onWidth, svg } from "./dom.js";
import { legend, marks } from "./marks.js";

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

/** @param {Plot} plot @param {import("./axes.js").Frame} frame */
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
