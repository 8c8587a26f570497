// The boxes of the tree.

import { grouped, money, moneyWithin } from "./amounts.js";
import { data } from "./data.js";
import { html, isRepeat } from "./dom.js";
import { isLive, knownFork } from "./facts.js";
import { answerFor, countOf, leftBy } from "./forks.js";
import { briefLabel } from "./labels.js";
import { distinctPrices } from "./tiles.js";
import { labelOf, mention, numeral, span } from "./words.js";

/** The points that a twig's probe leads to, as far as the page knows.
 * @param {Twig} parent @returns {Twig[]} */
export function twigsOf(parent) {
  const fork = parent.rest === undefined ? undefined : knownFork(parent.left);
  if (fork === undefined) return [];
  const worst = parent.isCostliest ? answerFor(fork, data.costliest) : undefined;
  return fork.answers
    .filter(({ verdict }) => verdict !== "hit")
    .map((answer) => ({
      left: leftBy(fork, answer.verdict),
      rest: answer.rest,
      isCostliest: answer === worst,
      from: { parent, probe: fork.probe, answer },
    }));
}

/** @param {Position} position */
function cardName(position) {
  const label = labelOf(position);
  const name = label ? briefLabel(label) : numeral(position);
  return html("bdi", { class: name.length > 12 ? "name long" : "name" }, name);
}

/** @param {Fork} fork */
function priceTag({ answers }) {
  const byVerdict = Object.fromEntries(answers.map(({ verdict, price }) => [verdict, price]));
  const [one, other] = distinctPrices(byVerdict).map((price) => moneyWithin(price, 26));
  return other === undefined ? `pay ${one}` : `pay ${one} on fail, ${other} on pass`;
}

/** @param {Twig} twig */
function card({ left, rest }) {
  if (rest === undefined) {
    return html("div", { class: "card found", title: mention(left.from) }, cardName(left.from));
  }
  const [fork, outlook] = [knownFork(left), `${money(rest)} ${data.measure} for ${span(left)}`];
  if (fork === undefined) {
    return html(
      isLive() ? "button" : "div",
      { class: "card beyond", title: outlook },
      `${grouped(`${countOf(left)}`)} left`,
      html("small", {}, `${moneyWithin(rest, 26)} to finish`),
    );
  }
  const title = `${mention(fork.probe)}: ${outlook}`;
  const price = html("small", {}, priceTag(fork));
  return html("button", { class: "card", title }, cardName(fork.probe), price);
}

/** A twig with so many levels below it.
 * @param {Twig} twig @param {number} levels @param {(twig: Twig) => void} select
 * @returns {HTMLElement} */
export function bough(twig, levels, select) {
  const [box, below, verdict] = [card(twig), twigsOf(twig), twig.from?.answer.verdict];
  if (box.tagName === "BUTTON") {
    box.addEventListener("click", (event) => isRepeat(event) || select(twig));
  }
  if (levels === 0 && below.length > 0) {
    box.dataset.badge = countOf(twig.left) < 100_000 ? `+${countOf(twig.left)}` : "+";
  }
  const sides = levels === 0 ? [] : below.map((side) => bough(side, levels - 1, select));
  const lean = verdict === "lower" || verdict === "fail" ? "below" : "above";
  return html(
    "li",
    { class: `${lean} ${twig.isCostliest ? "costliest" : ""}` },
    html("div", { class: "head" }, verdict ? html("span", { class: "answer" }, verdict) : "", box),
    sides.length > 0 ? html("ul", {}, ...sides) : "",
  );
}
