// Looks things up in the solver's table of a few candidates.

import { approximately, roughly } from "./amounts.js";
import { data } from "./data.js";
import { costliest, countOf, leftBy, totalOf } from "./forks.js";

/** @template T @param {T[][]} triangle @param {Cell} cell */
export function entry(triangle, { first, last }) {
  return triangle[first][last - first];
}

/** @param {Table} table @param {Cell} cell @returns {Span} */
export function spanOf({ positions }, { first, last }) {
  return { from: positions[first], to: positions[last] };
}

/** @param {Table} table @param {Span} span @returns {Cell} */
export function cellOf({ positions }, { from, to }) {
  return { first: positions.indexOf(from), last: positions.indexOf(to) };
}

/** @param {Board[]} boards @param {Span} span */
export function boardFor(boards, { from, to, failures = 0 }) {
  return boards.find(
    (board) =>
      board.failures === failures && board.positions.includes(from) && board.positions.includes(to),
  );
}

/** @param {Board} board @param {Span} span */
function chancesIn(board, span) {
  const { first, last } = cellOf(board, span);
  return board.chances.slice(first, last + 1);
}

/** @param {Board} board @param {Span} span */
function chanceOf(board, span) {
  return chancesIn(board, span).reduce((total, chance) => total + chance, 0);
}

/** A candidate, drawn by its chance. @param {Board} board @param {Span} span */
export function drawFrom(board, span) {
  let draw = Math.random() * chanceOf(board, span);
  const drawn = chancesIn(board, span).findIndex((chance) => {
    draw -= chance;
    return draw < 0;
  });
  return `${BigInt(span.from) + BigInt(Math.max(drawn, 0))}`;
}

/** The fork of a probe, by default the plan's, if a board covers the span.
 * @param {Facts} facts @param {Span} span @param {Position} [asked]
 * @returns {Fork | undefined} */
export function forkOnBoard({ boards, prices }, span, asked) {
  const board = boardFor(boards, span);
  const planned = board ? entry(board.probes, cellOf(board, span)) : null;
  if (board === undefined || planned === null) return undefined;
  const probe = asked ?? board.positions[planned];
  /** @type {Verdict[]} */
  const verdicts = data.isPassFail ? ["fail", "pass"] : ["lower", "hit", "higher"];
  const answers = verdicts.flatMap((verdict) => {
    const side = leftBy({ ...span, probe }, verdict);
    if (countOf(side) === 0n) return [];
    const next = verdict === "hit" ? undefined : boardFor(boards, side);
    const goesOn = next && entry(next.probes, cellOf(next, side)) !== null;
    return {
      verdict,
      price: prices[probe]?.[verdict] ?? "0",
      rest: goesOn ? entry(next.costs, cellOf(next, side)) : undefined,
      chance: chanceOf(board, side) / (chanceOf(board, span) || 1),
    };
  });
  const fork = { ...span, probe, answers };
  if (probe === board.positions[planned]) {
    return { ...fork, cost: entry(board.costs, cellOf(board, span)) };
  }
  const average = answers.reduce((total, it) => total + it.chance * roughly(totalOf(it)), 0);
  return { ...fork, cost: data.isOnAverage ? approximately(average) : totalOf(costliest(fork)) };
}
