// What the answers to a probe leave, and what they come to.

import { compare, sum } from "./amounts.js";

/** @param {Stretch} stretch */
export function countOf({ from, to }) {
  return BigInt(to) - BigInt(from) + 1n;
}

/** The candidates that agree with a verdict.
 * @param {Stretch & {probe: Position}} fork @param {Verdict} verdict @returns {Stretch} */
export function leftBy({ from, to, probe }, verdict) {
  if (verdict === "hit") return { from: probe, to: probe };
  if (verdict === "fail") return { from, to: probe };
  if (verdict === "lower") return { from, to: `${BigInt(probe) - 1n}` };
  return { from: `${BigInt(probe) + 1n}`, to };
}

/** @param {Answer} answer */
export function totalOf({ price, rest = "0" }) {
  return sum([price, rest]);
}

/** The adversary's answer. Of two that cost the same, it leaves more candidates.
 * @param {Stretch & {probe: Position, answers: Answer[]}} fork */
export function dearest(fork) {
  /** @param {Answer} answer */
  const size = ({ verdict }) => (verdict === "hit" ? 0n : countOf(leftBy(fork, verdict)));
  return fork.answers.reduce((worst, answer) => {
    const order = compare(totalOf(answer), totalOf(worst));
    return order > 0 || (order === 0 && size(answer) >= size(worst)) ? answer : worst;
  });
}
