// What the answers to a probe leave, and what they come to.

import { compare, sum } from "./amounts.js";
import { data } from "./data.js";

/** @param {Span} span */
export function countOf({ from, to }) {
  return BigInt(to) - BigInt(from) + 1n;
}

/** @param {Span} span @param {Position} position */
export function holds({ from, to }, position) {
  return BigInt(from) <= BigInt(position) && BigInt(position) <= BigInt(to);
}

/** Every position of a short span. @param {Span} span */
export function positionsIn(span) {
  const length = Number(countOf(span));
  return Array.from({ length }, (_, index) => `${BigInt(span.from) + BigInt(index)}`);
}

/** Whether one more failure is all that the cap allows. @param {Span} span */
export function isOnLastFailure({ failures = 0 }) {
  return failures + 1 === data.maxFailures;
}

/** The probes that may be asked. The last failure has to settle the search.
 * @param {Span} span @returns {Span} */
export function probesIn(span) {
  const { from, to } = span;
  if (isOnLastFailure(span)) return { from, to: from };
  return { from, to: data.isPassFail ? `${BigInt(to) - 1n}` : to };
}

/** The candidates that agree with a verdict.
 * @param {Span & {probe: Position}} fork @param {Verdict} verdict @returns {Span} */
export function leftBy({ from, to, failures = 0, probe }, verdict) {
  if (verdict === "hit") return { from: probe, to: probe };
  if (verdict === "lower") return { from, to: `${BigInt(probe) - 1n}` };
  if (verdict === "fail") {
    return { from, to: probe, failures: data.maxFailures === null ? 0 : failures + 1 };
  }
  return { from: `${BigInt(probe) + 1n}`, to, failures };
}

/** @param {Answer} answer */
export function totalOf({ price, rest = "0" }) {
  return sum([price, rest]);
}

/** The adversary's answer. Of two that cost the same, it leaves more candidates.
 * @param {Omit<Fork, "cost">} fork */
export function costliest(fork) {
  /** @param {Answer} answer */
  const size = ({ verdict }) => (verdict === "hit" ? 0n : countOf(leftBy(fork, verdict)));
  return fork.answers.reduce((worst, answer) => {
    const order = compare(totalOf(answer), totalOf(worst));
    return order > 0 || (order === 0 && size(answer) >= size(worst)) ? answer : worst;
  });
}

/** The true answer for a secret, or the adversary's if there is none.
 * @param {Fork} fork @param {Position | null} secret */
export function answerFor(fork, secret) {
  /** @param {Answer} answer */
  const isTrue = ({ verdict }) => secret !== null && holds(leftBy(fork, verdict), secret);
  return fork.answers.find(isTrue) ?? costliest(fork);
}
