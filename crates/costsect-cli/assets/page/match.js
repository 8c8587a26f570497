// One game: the rounds so far, and who answers them.

import { excess, sum } from "./amounts.js";
import { data } from "./data.js";
import { plannedFork, takesAnyProbe, triedFork } from "./facts.js";
import { answerFor, countOf, holds, leftBy, probesIn } from "./forks.js";

/** Up to this many candidates, each has a tile from the start. */
const MOST_TILES = 200n;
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
    const stretches = [data.game.start, ...this.rounds.map((round) => round.left)];
    return stretches.find(
      (stretch, index) =>
        countOf(stretch) <= (index === 0 ? MOST_TILES : LATE_TILES) && takesAnyProbe(stretch),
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
