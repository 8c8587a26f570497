// The charts of what each first probe and each secret costs.

import { compare, money, moneyBeside } from "./amounts.js";
import { startChart } from "./chart.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { costliest, leftBy, totalOf } from "./forks.js";
import { capitalised, mention, spanText } from "./names.js";

/** @param {Fork} fork */
export function costBreakdown(fork) {
  const counted = data.isOnAverage ? null : costliest(fork);
  const lines = fork.answers.map((answer) => {
    const { verdict, price, rest, chance } = answer;
    const left = spanText(leftBy(fork, verdict));
    const steps = rest === undefined ? "" : `pay ${money(price)} + ${money(rest)} to finish = `;
    const weight = data.isOnAverage ? `× ${Number((100 * chance).toPrecision(3))}%` : "";
    return html(
      "li",
      { class: answer === counted ? "costliest" : "" },
      html(
        "span",
        {},
        html("b", {}, verdict),
        rest === undefined ? `: it is ${left}` : `: ${left} left`,
      ),
      html("span", { class: "sum" }, steps || "pay ", html("b", {}, money(totalOf(answer)))),
      html("span", { class: "tag" }, answer === counted ? "◀ costliest" : weight),
    );
  });
  return html("ul", { class: "working" }, ...lines);
}

/** @param {Fork[]} forks */
export function startFirstProbes(forks) {
  const start = forks.findIndex((fork) => fork.probe === data.firstProbe);
  const planned = forks[start].cost;

  /** @param {number} index */
  function explain(index) {
    const { probe, cost } = forks[index];
    const beside =
      compare(cost, planned) === 0
        ? "So does the plan’s."
        : `The plan’s costs ${moneyBeside(planned, cost)}.`;
    const remark = index === start ? "It is the plan’s choice." : beside;
    const claim = `${capitalised(data.noun)} ${mention(probe)} first, and it costs ${money(cost)} ${data.measure}.`;
    return [html("p", {}, html("strong", {}, claim), " ", remark), costBreakdown(forks[index])];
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

/** @param {SecretCost[]} secretCosts */
export function startSecretCosts(secretCosts) {
  if (secretCosts.length === 0) return;
  const hardest = secretCosts.reduce((worst, cost) =>
    compare(cost.baseline, worst.baseline) > 0 ? cost : worst,
  );

  /** @param {number} index */
  function explain(index) {
    const { secret, plan, baseline } = secretCosts[index];
    const costs = `the plan pays ${money(plan)}, and ${data.baseline} pays ${moneyBeside(baseline, plan)}.`;
    return [html("p", {}, html("strong", {}, `If the secret is ${mention(secret)},`), " ", costs)];
  }

  startChart("#secret-costs", {
    title: "Cost, by secret",
    positions: secretCosts.map((cost) => cost.secret),
    series: [
      { name: "this plan", look: "plan", amounts: secretCosts.map((cost) => cost.plan) },
      {
        name: data.baseline.replace(/^the /, ""),
        look: "baseline",
        amounts: secretCosts.map((cost) => cost.baseline),
      },
    ],
    dense: "dots",
    start: secretCosts.indexOf(hardest),
    explain,
  });
}
