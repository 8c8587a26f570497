// Explains one cell of the table.

import { grouped, money } from "./amounts.js";
import { board, cellOf, entry, forkAt, stretchOf } from "./board.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { leftBy } from "./forks.js";
import { BY_OBJECTIVE, capitalised, mention, PROBE, span } from "./words.js";
import { working } from "./working.js";

/** The cells that the plan's probe leaves. @param {Cell} cell */
export function sidesOf(cell) {
  const probe = data.sampled ? null : entry(board.probes, cell);
  if (probe === null) return [];
  const fork = forkAt(cell, probe);
  return fork.answers
    .filter(({ verdict }) => verdict !== "hit")
    .map(({ verdict }) => cellOf(leftBy(fork, verdict)));
}

/** @param {Cell} cell @param {number} chosen @param {Amount[]} costs */
function trialList({ first }, chosen, costs) {
  const trials = costs.map((cost, offset) =>
    html(
      "li",
      { class: first + offset === chosen ? "chosen" : "" },
      html(
        "small",
        {},
        `${first + offset === chosen ? "★ " : ""}${PROBE} ${grouped(board.positions[first + offset])}`,
      ),
      html("b", {}, money(cost)),
    ),
  );
  const lead = data.isOptimal
    ? `Try every ${PROBE}, and keep the cheapest:`
    : `Every ${PROBE}, and the plan’s:`;
  return [html("p", {}, lead), html("ul", { class: "trials" }, ...trials)];
}

/** @param {Table} table @param {Cell} cell */
export function explainCell(table, cell) {
  const cost = entry(table.costs, cell);
  const claim = html(
    "p",
    {},
    html("strong", {}, `${span(stretchOf(table, cell))} costs ${money(cost)} ${BY_OBJECTIVE}.`),
  );
  if (data.sampled) return [claim];
  const probe = entry(board.probes, cell);
  if (probe === null) return [claim, html("p", {}, `A lone candidate needs no ${PROBE}.`)];
  const lead = `${capitalised(PROBE)} ${mention(board.positions[probe])}. The dashed frames mark its sides.`;
  return [
    claim,
    ...(board.trials ? trialList(cell, probe, entry(board.trials, cell)) : []),
    html("p", {}, sidesOf(cell).length > 0 ? lead : "It still has to be named, and paid for:"),
    working({ ...forkAt(cell, probe), cost }),
  ];
}
