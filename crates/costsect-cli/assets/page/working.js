// Shows how the cost of a probe follows from its answers.

import { money } from "./amounts.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { costliest, leftBy, totalOf } from "./forks.js";
import { span } from "./words.js";

/** @param {Fork} fork */
export function working(fork) {
  const counted = data.isOnAverage ? null : costliest(fork);
  const lines = fork.answers.map((answer) => {
    const { verdict, price, rest, chance } = answer;
    const left = span(leftBy(fork, verdict));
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
