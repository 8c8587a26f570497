// Looks things up in the solver's table of a few candidates.

import { approximately, roughly } from "./amounts.js";
import { data } from "./data.js";
import { costliest, countOf, leftBy, totalOf } from "./forks.js";

/** @template T @param {T[][]} triangle @param {Cell} cell */
export function entry(triangle, { first, last }) {
  return triangle[first][last - first];
}

/** @param {Table} table @param {Cell} cell @returns {Stretch} */
export function stretchOf({ positions }, { first, last }) {
  return { from: positions[first], to: positions[last] };
}

/** @param {Table} table @param {Stretch} stretch @returns {Cell} */
export function cellOf({ positions }, { from, to }) {
  return { first: positions.indexOf(from), last: positions.indexOf(to) };
}

/** @param {Board[]} boards @param {Stretch} stretch */
export function boardFor(boards, { from, to, failures = 0 }) {
  return boards.find(
    (board) =>
      board.failures === failures && board.positions.includes(from) && board.positions.includes(to),
  );
}

/** @param {Board} board @param {Stretch} stretch */
function chancesIn(board, stretch) {
  const { first, last } = cellOf(board, stretch);
  return board.chances.slice(first, last + 1);
}

/** @param {Board} board @param {Stretch} stretch */
function chanceOf(board, stretch) {
  return chancesIn(board, stretch).reduce((total, chance) => total + chance, 0);
}

/** A candidate, drawn by its chance. @param {Board} board @param {Stretch} stretch */
export function drawFrom(board, stretch) {
  let draw = Math.random() * chanceOf(board, stretch);
  const drawn = chancesIn(board, stretch).findIndex((chance) => {
    draw -= chance;
    return draw < 0;
  });
  return `${BigInt(stretch.from) + BigInt(Math.max(drawn, 0))}`;
}

/** The fork of a probe, by default the plan's, if a board covers the stretch.
 * @param {Facts} facts @param {Stretch} stretch @param {Position} [asked]
 * @returns {Fork | undefined} */
export function forkOnBoard({ boards, prices }, stretch, asked) {
  const board = boardFor(boards, stretch);
  const planned = board ? entry(board.probes, cellOf(board, stretch)) : null;
  if (board === undefined || planned === null) return undefined;
  const probe = asked ?? board.positions[planned];
  /** @type {Verdict[]} */
  const verdicts = data.isPassFail ? ["fail", "pass"] : ["lower", "hit", "higher"];
  const answers = verdicts.flatMap((verdict) => {
    const side = leftBy({ ...stretch, probe }, verdict);
    if (countOf(side) === 0n) return [];
    const next = verdict === "hit" ? undefined : boardFor(boards, side);
    const goesOn = next && entry(next.probes, cellOf(next, side)) !== null;
    return {
      verdict,
      price: prices[probe]?.[verdict] ?? "0",
      rest: goesOn ? entry(next.costs, cellOf(next, side)) : undefined,
      chance: chanceOf(board, side) / (chanceOf(board, stretch) || 1),
    };
  });
  const fork = { ...stretch, probe, answers };
  if (probe === board.positions[planned]) {
    return { ...fork, cost: entry(board.costs, cellOf(board, stretch)) };
  }
  const average = answers.reduce((total, it) => total + it.chance * roughly(totalOf(it)), 0);
  return { ...fork, cost: data.isOnAverage ? approximately(average) : totalOf(costliest(fork)) };
}
