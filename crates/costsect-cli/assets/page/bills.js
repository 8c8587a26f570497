// The chart of what each secret costs.

import { compare, money } from "./amounts.js";
import { startChart } from "./chart.js";
import { html } from "./dom.js";
import { mention } from "./words.js";

/** @param {Bill[]} bills */
export function startBills(bills) {
  if (bills.length === 0) return;
  const hardest = bills.reduce((worst, bill) =>
    compare(bill.midpoint, worst.midpoint) > 0 ? bill : worst,
  );

  /** @param {number} index */
  function explain(index) {
    const { secret, plan, midpoint } = bills[index];
    const costs = `the plan pays ${money(plan)}, and midpoint search pays ${money(midpoint)}.`;
    return [html("p", {}, html("strong", {}, `If the secret is ${mention(secret)},`), " ", costs)];
  }

  startChart("#bills", {
    title: "Cost, by secret",
    positions: bills.map((bill) => bill.secret),
    series: [
      { name: "this plan", look: "plan", amounts: bills.map((bill) => bill.plan) },
      { name: "midpoint search", look: "midpoint", amounts: bills.map((bill) => bill.midpoint) },
    ],
    dense: "dots",
    start: bills.indexOf(hardest),
    explain,
  });
}
