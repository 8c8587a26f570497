// Looks things up in the solver's table of the candidates that can be played.

import { data } from "./data.js";
import { countOf, leftBy } from "./forks.js";

export const board = data.game.board;

/** @template T @param {T[][]} triangle @param {Cell} cell */
export function entry(triangle, { first, last }) {
  return triangle[first][last - first];
}

/** @param {Table} table @param {Cell} cell @returns {Stretch} */
export function stretchOf({ positions }, { first, last }) {
  return { from: positions[first], to: positions[last] };
}

/** @param {Stretch} stretch @returns {Cell} */
export function cellOf({ from, to }) {
  return { first: board.positions.indexOf(from), last: board.positions.indexOf(to) };
}

/** @param {Cell} cell */
export function chancesIn({ first, last }) {
  return board.chances.slice(first, last + 1);
}

/** @param {Cell} cell */
export function chanceOf(cell) {
  return chancesIn(cell).reduce((total, chance) => total + chance, 0);
}

/** The answers that a probe can give in a cell, with the table's cost for what each leaves.
 * @param {Cell} cell @param {number} probe */
export function forkAt(cell, probe) {
  const asked = { ...stretchOf(board, cell), probe: board.positions[probe] };
  /** @type {Verdict[]} */
  const verdicts = data.isPassFail ? ["fail", "pass"] : ["lower", "hit", "higher"];
  const possible = verdicts.filter((verdict) => countOf(leftBy(asked, verdict)) > 0);
  /** @type {Answer[]} */
  const answers = possible.map((verdict) => {
    const side = cellOf(leftBy(asked, verdict));
    const isOver = verdict === "hit" || entry(board.probes, side) === null;
    return {
      verdict,
      price: board.prices[probe][verdict] ?? "0",
      rest: isOver ? undefined : entry(board.costs, side),
      chance: chanceOf(side) / (chanceOf(cell) || 1),
    };
  });
  return { ...asked, answers };
}
