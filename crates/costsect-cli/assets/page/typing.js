// Finds the candidate that typed text names, or says why it names none.

import { data } from "./data.js";
import { facts, isLive, request } from "./facts.js";
import { holds, isOnLastFailure, positionsIn, probesIn } from "./forks.js";
import {
  briefLabel,
  briefMention,
  hasNumberLabels,
  hasTextLabels,
  numeral,
  rowName,
  shortener,
  spanText,
} from "./names.js";

/** @typedef {import("./match.js").Match} Match */
/** @typedef {{probe: Position} | {problem: string}} ParsedGuess */

/** Reads `07`, `1,000` and `2.5e6`. @param {string} text */
function wholeNumber(text) {
  const plain = text.normalize("NFKC").replace(/(?<=\d)[\s,_'](?=\d{3})/g, "");
  const [, digits, fraction = "", power = "0"] =
    plain.match(/^(-?\d+)(?:\.(\d+))?(?:e(\d\d?))?$/i) ?? [];
  const zeros = Number(power) - fraction.length;
  return digits && zeros >= 0 ? `${BigInt(digits + fraction + "0".repeat(zeros))}` : undefined;
}

/** The tile that shows only these last digits. @param {string} text @param {Match} match */
function byLastDigits(text, { field }) {
  if (field === undefined) return undefined;
  const [short, shown] = [shortener(field), `…${text.replace("…", "")}`];
  return positionsIn(field).find((position) => short(position) === shown);
}

/** The candidates whose label passes a test. Those still in the game hide any others.
 * @param {Match} match @param {(label: string) => boolean} test */
function labelled(match, test) {
  const all = Object.keys(facts.labels).filter((position) => test(facts.labels[position] ?? ""));
  const left = all.filter((position) => holds(match.left, position));
  return left.length > 0 ? left : all;
}

/** @param {string} text @param {Match} match @returns {Promise<Position[]>} */
async function named(text, match) {
  const [number, lower] = [wholeNumber(text), text.toLowerCase()];
  if (data.naming !== "none") await request({ ask: "labels", within: match.left, text });
  const byPosition = byLastDigits(text, match) ?? number;
  const byPart = () =>
    labelled(match, (label) => label.toLowerCase().includes(lower.replaceAll("…", "")));
  const isPosition = byPosition && (data.naming === "none" || holds(data.whole, byPosition));
  const row = wholeNumber(lower.match(/^row\s*(.+)/)?.[1] ?? "");
  const readings = [
    labelled(match, (label) => label === text),
    labelled(match, (label) => label.toLowerCase() === lower),
    row !== undefined && holds(data.whole, row) ? [row] : [],
    hasNumberLabels()
      ? labelled(match, (label) => number !== undefined && wholeNumber(label) === number)
      : isPosition
        ? [byPosition]
        : byPart(),
  ];
  return readings.find((positions) => positions.length > 0) ?? [];
}

/** Why a candidate cannot be probed now. @param {Position} probe @param {Match} match */
export function whyNotAllowed(probe, { left }) {
  const choose = `Choose a ${data.noun} from ${spanText(probesIn(left))}.`;
  const name = briefMention(probe.slice(0, 20));
  if (!holds(data.game.start, probe)) return `${name} is outside the range. ${choose}`;
  if (!holds(left, probe)) return `${name} is already ruled out. ${choose}`;
  if (data.isPassFail && probe === left.to) return `${name} is known to fail. ${choose}`;
  if (isOnLastFailure(left) && probe !== left.from) {
    return `Only one more probe may fail, so it has to settle the search. Probe ${numeral(left.from)}.`;
  }
  return `With so many left, this file holds only the plan’s ${data.noun}. The command above plays any.`;
}

/** @param {string} typed @param {Match} match @returns {Promise<ParsedGuess>} */
export async function readGuess(typed, match) {
  const text = typed.trim();
  const open = spanText(probesIn(match.left));
  const orName = hasTextLabels() ? ", or part of a name" : "";
  if (text === "") return { problem: `Nothing is typed yet. Type a number from ${open}${orName}.` };
  const found = await named(text, match);
  if (found.length === 1) return { probe: found[0] };
  const quoted = `“\u2068${briefLabel(text)}\u2069”`;
  if (found.length > 1) {
    const [one, other] = found;
    if (facts.labels[one] === facts.labels[other]) {
      const rows = `“${rowName(one)}” or “${rowName(other)}”`;
      return { problem: `${quoted} fits several rows of one name. Type a row, such as ${rows}.` };
    }
    const examples = `${briefMention(one)} and ${briefMention(other)}`;
    return { problem: `${quoted} fits several names, such as ${examples}. Type more of it.` };
  }
  const here = isLive() || match.field?.from === data.whole.from ? "" : " in this file";
  const cause =
    data.naming === "none" ? `${quoted} is not a whole number` : `No name${here} fits ${quoted}`;
  return { problem: `${cause}. Type a number from ${open}${orName}.` };
}
