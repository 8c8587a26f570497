// What the page says as a game goes on, and the list of its rounds.

import { compare, figureOf, isBound, isExact, money, moneyBeside, sum } from "./amounts.js";
import { data } from "./data.js";
import { copyable, html } from "./dom.js";
import { planPays } from "./facts.js";
import { probesIn } from "./forks.js";
import { briefMention, hasTextLabels, labelOf, numeral, spanText } from "./names.js";

/** @typedef {import("./match.js").Match} Match */

const FOR_THE_AVERAGE = "This plan is for the average, so the adversary can make it pay more.";

/** Only the plan for the worst case cannot be beaten in a game against the adversary. */
function player() {
  return data.isOptimal && !data.isOnAverage ? "Perfect play" : "The plan";
}

/** @param {Round} round @param {string} name */
function verdictOf({ verdict }, name) {
  return {
    lower: `Lower than ${name}`,
    higher: `Higher than ${name}`,
    hit: `${name} is right`,
    fail: `${name} fails`,
    pass: `${name} passes`,
  }[verdict];
}

/** @param {Amount} loss */
function mistake(loss) {
  // Two bounds can differ where the true costs do not.
  if (isBound(loss))
    return `Off the plan: the cost that it can promise rises by ${figureOf(loss)}.`;
  const kind = data.isOptimal ? "A mistake" : "Worse than the plan";
  return `${kind}: it adds ${money(loss)} ${data.measure}.`;
}

function sought() {
  return data.isPassFail ? "The first failure" : "The secret";
}

/** @param {Match} match */
async function ending({ left, paid, secret }) {
  const found = `${sought()} is ${briefMention(left.from)}, and you paid ${money(paid)}.`;
  const planned = await planPays(secret);
  if (planned === undefined) return found;
  const against = secret === null ? "against the adversary" : "for this secret";
  const isUnfair = secret === null && data.isOnAverage;
  const beaten = isUnfair
    ? ", but it is made for the average, and not for the worst case."
    : `: you ${secret === null ? "did better" : "were lucky"} this time.`;
  const remark = [
    `pays ${moneyBeside(planned, paid)} ${against}${beaten}`,
    `pays the same ${against}.`,
    `pays ${moneyBeside(planned, paid, "only ")} ${against}.`,
  ][compare(paid, planned) + 1];
  return `${found} ${player()} ${remark}`;
}

/** @param {Match} match */
export async function commentary(match) {
  const last = match.rounds.at(-1);
  if (match.isOver) return ending(match);
  if (last !== undefined) {
    const answer = `${verdictOf(last, briefMention(last.probe))}, which costs ${money(last.price)}.`;
    return `${answer} That leaves ${spanText(match.left)}. ${last.loss ? mistake(last.loss) : ""}`;
  }
  const cost = (await match.hint())?.cost ?? data.cost;
  const aim = `${player()} pays ${money(cost)} ${data.measure}.`;
  const costlier = isExact(cost) ? "costlier answer" : "answer that looks costlier";
  const adversary = data.isOnAverage
    ? FOR_THE_AVERAGE
    : `The adversary has no secret, and always gives the ${costlier}.`;
  const choose = `Choose a ${data.noun} from ${spanText(probesIn(match.left))}.`;
  return `${choose} ${aim} ${match.secret === null ? adversary : ""}`;
}

/** @param {Match} match @param {Fork} hint */
export function advice({ paid }, { probe, cost }) {
  const outlook = `${player()} from here comes to ${money(sum([paid, cost]))} in all, ${data.measure}.`;
  return `Hint: ${data.noun} ${briefMention(probe)}. ${outlook}`;
}

/** As long as the longest remark, to keep room for it. */
export function longestRemark() {
  const [name, cost] = [briefMention(data.whole.to), money(data.cost)];
  const label = hasTextLabels() ? "a label of some length here" : "";
  const tail = data.isOnAverage ? FOR_THE_AVERAGE : "";
  return `Higher than ${name} ${label}, which costs ${cost}. That leaves ${spanText(data.whole)}. ${mistake(data.cost)} ${tail}`;
}

/** @param {Position} position */
export function wholeLabel(position) {
  const label = labelOf(position);
  return label ? copyable(label) : "";
}

/** @param {Round} round */
export function roundLine(round) {
  const { probe, price, loss, planned } = round;
  const whose = loss && isBound(loss) ? "The plan’s" : "A better";
  const better = `${whose} ${data.noun} was ${briefMention(planned)}.`;
  return html(
    "li",
    { class: loss ? "mistake" : "" },
    html("span", {}, verdictOf(round, numeral(probe))),
    " ",
    html("span", { class: "price" }, `pay ${money(price)}`),
    " ",
    loss ? html("strong", {}, `${mistake(loss)} ${better}`) : "",
    wholeLabel(probe),
  );
}

/** The answer's whole label, once it is found. @param {Match} match */
export function finding({ isOver, left }) {
  const label = isOver ? wholeLabel(left.from) : "";
  return label ? [`${sought()} is ${numeral(left.from)}:`, label] : [];
}
