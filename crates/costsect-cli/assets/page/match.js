// One game on the board: the rounds so far, and who answers them.

import { sum } from "./amounts.js";
import { board, cellOf, chanceOf, chancesIn, entry, forkAt } from "./board.js";
import { data } from "./data.js";
import { dearest, leftBy } from "./forks.js";

/** @type {Cell} */
export const START = { first: 0, last: board.positions.length - 1 };

/** A candidate, drawn by its chance. */
export function randomSecret() {
  let draw = Math.random() * chanceOf(START);
  const drawn = chancesIn(START).findIndex((chance) => {
    draw -= chance;
    return draw < 0;
  });
  return Math.max(drawn, 0);
}

export class Match {
  /** @type {(Round & {left: Cell})[]} */
  rounds = [];

  /** @param {number | null} secret An index into the board, or null for the adversary. */
  constructor(secret) {
    this.secret = secret;
  }

  get left() {
    return this.rounds.at(-1)?.left ?? START;
  }

  /** The plan's next probe, or null once the game is over. */
  get hint() {
    return this.rounds.at(-1)?.verdict === "hit" ? null : entry(board.probes, this.left);
  }

  get paid() {
    return sum([...data.game.opening, ...this.rounds].map((round) => round.price));
  }

  /** What the game will have cost, by the objective, if the plan plays on from here. */
  get outlook() {
    return this.hint === null ? this.paid : sum([this.paid, entry(board.costs, this.left)]);
  }

  /** Whether the answer to this probe is still in doubt, or has to be paid for.
   * @param {number} probe */
  allows(probe) {
    const { first, last } = this.left;
    return this.hint !== null && first <= probe && probe <= last - Number(data.isPassFail);
  }

  /** @param {number} probe */
  ask(probe) {
    const { secret } = this;
    const fork = forkAt(this.left, probe);
    /** @param {Answer} answer */
    const isTruthful = ({ verdict }) => {
      const { first, last } = cellOf(leftBy(fork, verdict));
      return secret !== null && first <= secret && secret <= last;
    };
    const { verdict, price } = fork.answers.find(isTruthful) ?? dearest(fork);
    this.rounds.push({ probe: fork.probe, verdict, price, left: cellOf(leftBy(fork, verdict)) });
  }

  /** What the plan pays against the same opponent. */
  get par() {
    const rival = new Match(this.secret);
    for (let probe = rival.hint; probe !== null; probe = rival.hint) rival.ask(probe);
    return rival.paid;
  }
}
