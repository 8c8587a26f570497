// What the page knows of the plan. A file knows only what it came with, and a live page asks.

import { sum } from "./amounts.js";
import { boardFor, drawFrom, forkOnBoard } from "./board.js";
import { data } from "./data.js";
import { answerFor, leftBy } from "./forks.js";

/** @type {Facts} */
export let facts;
/** @type {Map<string, Fork>} */
let plannedForks;
/** @type {Ask | undefined} */
let server;

/** @param {Span} span */
function keyOf({ from, to, failures = 0 }) {
  return `${from} ${to} ${failures}`;
}

/** @param {Facts} known @param {Ask} [ask] */
export function resetFacts(known, ask) {
  facts = { labels: {}, prices: {}, forks: [], boards: [] };
  plannedForks = new Map();
  server = ask;
  learn(known);
}

/** @param {Facts} more */
function learn({ labels, prices, forks, boards }) {
  Object.assign(facts.labels, labels);
  Object.assign(facts.prices, prices);
  facts.boards.push(...boards);
  for (const fork of forks) plannedForks.set(keyOf(fork), fork);
}

export function isLive() {
  return server !== undefined;
}

/** Asks the server, if there is one, and keeps what it tells. @param {Question} question */
export async function request(question) {
  const reply = await server?.(question);
  if (reply) learn(reply.facts);
  return reply;
}

/** The plan's fork, if the page has it already. @param {Span} span */
export function knownFork(span) {
  return plannedForks.get(keyOf(span));
}

/** The plan's fork, in a span that needs a probe. @param {Span} within */
export async function plannedFork(within) {
  const known = forkOnBoard(facts, within) ?? knownFork(within);
  if (known === undefined) await request({ ask: "subtree", within, most: 1 });
  return known ?? knownFork(within);
}

/** The fork of any probe. @param {Span} within @param {Position} probe */
export async function triedFork(within, probe) {
  const known = forkOnBoard(facts, within, probe);
  return known ?? (await request({ ask: "trial", within, probe }))?.trial;
}

/** Whether the page can answer probes other than the plan's. @param {Span} span */
export function takesAnyProbe(span) {
  return isLive() || boardFor(facts.boards, span) !== undefined;
}

/** @param {Position[]} wanted */
export async function learnPrices(wanted) {
  const positions = wanted.filter((position) => !(position in facts.prices));
  if (positions.length > 0) await request({ ask: "prices", positions });
}

/** A candidate, drawn by its chance. */
export async function randomSecret() {
  const { secretRange } = data.game;
  const board = boardFor(facts.boards, secretRange);
  return board
    ? drawFrom(board, secretRange)
    : ((await request({ ask: "secret" }))?.secret ?? null);
}

/** What the plan pays for a secret, or against the adversary, unless it is too deep to follow.
 * @param {Position | null} secret */
export async function planPays(secret) {
  if (isLive()) return (await request({ ask: "secretCost", secret }))?.paid;
  const prices = [];
  for (let fork = await plannedFork(data.game.start); fork !== undefined; ) {
    const { verdict, price, rest } = answerFor(fork, secret);
    prices.push(price);
    if (rest === undefined) return sum(prices);
    fork = await plannedFork(leftBy(fork, verdict));
  }
  return undefined;
}
