// Explains one cell of the table.

import { money } from "./amounts.js";
import { cellOf, entry, forkOnBoard, stretchOf } from "./board.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { facts } from "./facts.js";
import { leftBy } from "./forks.js";
import { capitalised, mention, numeral, span } from "./words.js";
import { working } from "./working.js";

/** The cells that the plan's probe leaves. Under a cap, a failure leads to another table.
 * @param {Board} board @param {Cell} cell */
export function sidesOf(board, cell) {
  const fork = forkOnBoard(facts, stretchOf(board, cell));
  const misses = fork?.answers.filter(({ verdict }) => verdict !== "hit") ?? [];
  const sides = fork ? misses.map(({ verdict }) => leftBy(fork, verdict)) : [];
  return sides.filter(({ failures }) => !failures).map((side) => cellOf(board, side));
}

/** @param {Board} board @param {Cell} cell @param {Position} chosen @param {Amount[]} costs */
function trialList({ positions }, { first }, chosen, costs) {
  const trials = costs.map((cost, offset) => {
    const probe = positions[first + offset];
    return html(
      "li",
      { class: probe === chosen ? "chosen" : "" },
      html("small", {}, `${probe === chosen ? "★ " : ""}${data.noun} ${numeral(probe)}`),
      html("b", {}, money(cost)),
    );
  });
  const lead = data.isOptimal
    ? `Try every ${data.noun}, and keep the cheapest:`
    : `Every ${data.noun}, and the plan’s:`;
  return [html("p", {}, lead), html("ul", { class: "trials" }, ...trials)];
}

/** @param {Table} table @param {Board | undefined} board @param {Cell} cell */
export function explainCell(table, board, cell) {
  const cost = entry(table.costs, cell);
  const claim = html(
    "p",
    {},
    html("strong", {}, `${span(stretchOf(table, cell))} costs ${money(cost)} ${data.measure}.`),
  );
  if (board === undefined) return [claim];
  const fork = forkOnBoard(facts, stretchOf(board, cell));
  if (fork === undefined) return [claim, html("p", {}, `A lone candidate needs no ${data.noun}.`)];
  const frames = data.maxFailures === null ? "frames mark its sides" : "frame marks a pass";
  const lead = `${capitalised(data.noun)} ${mention(fork.probe)}. The dashed ${frames}.`;
  return [
    claim,
    ...(board.trials ? trialList(board, cell, fork.probe, entry(board.trials, cell)) : []),
    html("p", {}, fork.answers.length > 1 ? lead : "It still has to be named, and paid for:"),
    working(fork),
  ];
}
