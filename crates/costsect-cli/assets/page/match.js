// One game: its rounds and its opponent, which the tab keeps across a reload.

import { excess, sum } from "./amounts.js";
import { data } from "./data.js";
import { plannedFork, randomSecret, takesAnyProbe, triedFork } from "./facts.js";
import { answerFor, countOf, holds, leftBy, probesIn } from "./forks.js";

/** Up to this many candidates, each has a tile from the start. */
const MAX_TILES = 200n;
/** In a larger game, each has one once no more than this many are left. */
const LATE_TILES = 100n;

export class Match {
  /** @type {Round[]} */
  rounds = [];

  /** @param {Position | null} secret Null for the adversary. */
  constructor(secret) {
    this.secret = secret;
  }

  get left() {
    return this.rounds.at(-1)?.left ?? data.game.start;
  }

  get isOver() {
    return this.rounds.at(-1)?.isLast ?? false;
  }

  get paid() {
    return sum(this.rounds.map((round) => round.price));
  }

  /** The candidates that have tiles, once they are few enough. They then keep their places. */
  get field() {
    const spans = [data.game.start, ...this.rounds.map((round) => round.left)];
    return spans.find(
      (span, index) =>
        countOf(span) <= (index === 0 ? MAX_TILES : LATE_TILES) && takesAnyProbe(span),
    );
  }

  /** The plan's next probe, unless the game is over. */
  async hint() {
    return this.isOver ? undefined : plannedFork(this.left);
  }

  /** Whether the answer to this probe is still in doubt, or has to be paid for.
   * @param {Position} probe */
  allows(probe) {
    return !this.isOver && holds(probesIn(this.left), probe);
  }

  /** Plays a probe, unless the rules forbid it or the page does not hold its answer.
   * @param {Position} probe */
  async play(probe) {
    const planned = this.allows(probe) ? await this.hint() : undefined;
    if (planned === undefined) return false;
    const fork = probe === planned.probe ? planned : await triedFork(this.left, probe);
    if (fork === undefined) return false;
    const { verdict, price, rest } = answerFor(fork, this.secret);
    const [left, loss] = [leftBy(fork, verdict), excess(fork.cost, planned.cost)];
    const isLast = rest === undefined;
    this.rounds.push({ probe, verdict, price, left, isLast, planned: planned.probe, loss });
    return true;
  }
}

/** What the tab remembers. Storage may be full or forbidden, and the game goes on without it.
 * @param {string} key */
function load(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // See `load`.
  }
}

/** The opponent that was last chosen, for whichever problem. */
let prefersAdversary = load("adversary") === true;

/** @param {boolean} isAdversary */
export function chooseOpponent(isAdversary) {
  prefersAdversary = isAdversary;
  store("adversary", isAdversary);
}

export async function newMatch(isAdversary = prefersAdversary) {
  return new Match(isAdversary ? null : await randomSecret());
}

/** @param {string} key Identifies the problem. @param {Match} match */
export function saveMatch(key, { secret, rounds }) {
  store(key, { secret, probes: rounds.map((round) => round.probe) });
}

/** The game that was under way on a problem, if it can be played again. @param {string} key */
export async function savedMatch(key) {
  /** @type {{secret: Position | null, probes: Position[]} | null} */
  const saved = load(key);
  if (saved === null || saved.probes.length === 0) return undefined;
  const match = new Match(saved.secret);
  for (const probe of saved.probes) {
    if (!(await match.play(probe))) return undefined;
  }
  return match;
}
