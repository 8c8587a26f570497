// What the page says as a game goes on.

import { compare, money } from "./amounts.js";
import { board, stretchOf } from "./board.js";
import { data } from "./data.js";
import { Match } from "./match.js";
import { BY_OBJECTIVE, mention, PROBE, span } from "./words.js";

/** The board of a large problem is solved exactly, even where the whole is not. */
const HAS_PERFECT_HINTS = data.isOptimal || data.sampled !== null;
const PERFECT = data.game.opening.length > 0 ? "A perfect finish" : "Perfect play";
const PLAYER = HAS_PERFECT_HINTS ? PERFECT : "The plan";

/** @param {Round} round */
export function verdictOf({ probe, verdict }) {
  const name = mention(probe);
  return {
    lower: `Lower than ${name}`,
    higher: `Higher than ${name}`,
    hit: `${name} is right`,
    fail: `${name} fails`,
    pass: `${name} passes`,
  }[verdict];
}

/** @param {Match} match */
function ending(match) {
  const found = `The ${data.isPassFail ? "first failure" : "secret"} is ${mention(board.positions[match.left.first])}`;
  const against = match.secret === null ? "against the adversary" : "for this secret";
  const remark = [
    `${PLAYER} pays ${money(match.par)} ${against}: you did better this time.`,
    `${PLAYER} pays the same ${against}.`,
    `${PLAYER} pays only ${money(match.par)} ${against}.`,
  ][compare(match.paid, match.par) + 1];
  return `${found}, and you paid ${money(match.paid)}. ${remark}`;
}

/** @param {Match} match */
export function commentary(match) {
  const last = match.rounds.at(-1);
  const left = span(stretchOf(board, match.left));
  if (last === undefined) {
    const aim = `${PLAYER} pays ${money(match.outlook)} in all, ${BY_OBJECTIVE}.`;
    const opponent =
      match.secret === null
        ? "The adversary has no secret, and always gives the dearest answer. "
        : "";
    return `${opponent}Choose a ${PROBE} from ${left}. ${aim}`;
  }
  if (match.hint === null) return ending(match);
  const [outlook, atFirst] = [match.outlook, new Match(null).outlook];
  const hasSlipped = !data.isOnAverage && compare(outlook, atFirst) > 0;
  const slip = hasSlipped
    ? ` It can now come to ${money(outlook)}, where ${money(atFirst)} was enough.`
    : "";
  return `${verdictOf(last)}, which costs ${money(last.price)}. That leaves ${left}.${slip}`;
}

/** @param {Match} match @param {number} probe */
export function advice(match, probe) {
  const name = mention(board.positions[probe]);
  return `Hint: ${PROBE} ${name}. ${PLAYER} from here comes to ${money(match.outlook)} in all, ${BY_OBJECTIVE}.`;
}

/** @param {Match} match */
export function correction(match) {
  const { first, last } = match.left;
  const open = span(stretchOf(board, { first, last: last - Number(data.isPassFail) }));
  return `That would tell you nothing. Choose a ${PROBE} from ${open}.`;
}
