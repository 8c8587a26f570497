// The table of sub-ranges: choosing and explaining a cell, and filling it in solving order.

import { money } from "./amounts.js";
import { boardFor, cellOf, entry, forkOnBoard, spanOf } from "./board.js";
import { costBreakdown } from "./cost-charts.js";
import { data } from "./data.js";
import { clamp, enable, find, html, onPress, onWidth, svg } from "./dom.js";
import { facts } from "./facts.js";
import { leftBy } from "./forks.js";
import { HeatMap } from "./heat-map.js";
import { capitalised, mention, numeral, spanText } from "./names.js";

/** The cells that the plan's probe leaves. Under a cap, a failure leads to another table.
 * @param {Board} board @param {Cell} cell */
function sidesOf(board, cell) {
  const fork = forkOnBoard(facts, spanOf(board, cell));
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
function explainCell(table, board, cell) {
  const cost = entry(table.costs, cell);
  const claim = html(
    "p",
    {},
    html("strong", {}, `${spanText(spanOf(table, cell))} costs ${money(cost)} ${data.measure}.`),
  );
  if (board === undefined) return [claim];
  const fork = forkOnBoard(facts, spanOf(board, cell));
  if (fork === undefined) return [claim, html("p", {}, `A lone candidate needs no ${data.noun}.`)];
  const frames = data.maxFailures === null ? "frames mark its sides" : "frame marks a pass";
  const lead = `${capitalised(data.noun)} ${mention(fork.probe)}. The dashed ${frames}.`;
  return [
    claim,
    ...(board.trials ? trialList(board, cell, fork.probe, entry(board.trials, cell)) : []),
    html("p", {}, fork.answers.length > 1 ? lead : "It still has to be named, and paid for:"),
    costBreakdown(fork),
  ];
}

/** @type {Record<string, [number, number] | undefined>} */
const TABLE_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Every cell, the shortest ranges first. @param {number} count */
function solvingOrder(count) {
  /** @type {(length: number) => Cell[]} */
  const diagonal = (length) =>
    Array.from({ length: count - length }, (_, first) => ({ first, last: first + length }));
  return Array.from({ length: count }, (_, length) => diagonal(length)).flat();
}

/** @param {Table | null} sampled */
export function startTable(sampled) {
  const board = boardFor(facts.boards, data.whole);
  const [table, holder] = [/** @type {Table} */ (board ?? sampled), find("#heat-map")];
  const [order, end] = [solvingOrder(table.positions.length), table.positions.length - 1];
  const frames = svg("g", {});
  let [map, filled, selected] = [
    new HeatMap(table, holder.clientWidth),
    order.length,
    { first: 0, last: end },
  ];

  /** @param {Cell} cell */
  function select(cell) {
    const rank = order.findIndex(({ first, last }) => first === cell.first && last === cell.last);
    if (rank < 0 || rank >= filled) return;
    selected = cell;
    frames.replaceChildren(
      ...(board ? sidesOf(board, cell) : []).map((side) => map.outline(side, "side")),
      map.outline(cell, "selected"),
    );
    find("#table .readout").replaceChildren(...explainCell(table, board, cell));
  }

  /** @param {Cell} cell */
  function draw(cell) {
    map = new HeatMap(table, holder.clientWidth);
    holder.replaceChildren(map.draw(order.slice(0, filled), order.slice(filled)));
    holder.children[0].append(frames);
    select(cell);
    if (sampled) return;
    enable("#back", filled > 1);
    for (const button of ["#step", "#sweep", "#fill"]) enable(button, filled < order.length);
  }

  /** @param {number} count */
  function fillTo(count) {
    filled = clamp(count, 1, order.length);
    draw(order[filled - 1]);
  }

  holder.addEventListener("click", ({ clientX, clientY }) => {
    const { x, y } = holder.children[0].getBoundingClientRect();
    select(map.cellAt(clientX - x, clientY - y));
  });
  holder.addEventListener("keydown", (event) => {
    const step = TABLE_KEYS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    select({ first: selected.first + step[0], last: selected.last + step[1] });
  });
  onWidth(holder, () => draw(selected));
  if (sampled) return;
  onPress("#empty", () => fillTo(end + 1));
  onPress("#back", () => fillTo(filled - 1));
  onPress("#step", () => fillTo(filled + 1));
  onPress("#sweep", () =>
    fillTo(1 + order.findIndex(({ last }, rank) => rank >= filled && last === end)),
  );
  onPress("#fill", () => fillTo(order.length));
}
