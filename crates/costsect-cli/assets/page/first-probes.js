// The chart of what each first probe costs.

import { compare, money } from "./amounts.js";
import { startChart } from "./chart.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { capitalised, mention } from "./words.js";
import { working } from "./working.js";

/** @param {Fork[]} forks */
export function startFirstProbes(forks) {
  const start = forks.findIndex((fork) => fork.probe === data.firstProbe);
  const planned = forks[start].cost;

  /** @param {number} index */
  function explain(index) {
    const { probe, cost } = forks[index];
    const beside =
      compare(cost, planned) === 0 ? "So does the plan’s." : `The plan’s costs ${money(planned)}.`;
    const remark = index === start ? "It is the plan’s choice." : beside;
    const claim = `${capitalised(data.noun)} ${mention(probe)} first, and it costs ${money(cost)} ${data.measure}.`;
    return [html("p", {}, html("strong", {}, claim), " ", remark), working(forks[index])];
  }

  startChart("#first-probes", {
    title: `Cost ${data.measure}, by first ${data.noun}`,
    positions: forks.map((fork) => fork.probe),
    series: [{ name: "this plan", look: "plan", amounts: forks.map((fork) => fork.cost) }],
    dense: "line",
    start,
    flag: data.isOptimal ? "best" : "the plan",
    explain,
  });
}
