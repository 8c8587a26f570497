// The boxes of the tree. Each builds its sides only when it is first unfolded.

import { grouped, money, moneyWithin } from "./amounts.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { countOf, leftBy } from "./forks.js";
import { distinctPrices } from "./tiles.js";
import { BY_OBJECTIVE, span } from "./words.js";

const FORKS = new Map(data.tree.forks.map((fork) => [span(fork), fork]));

/** @param {Position} position */
function cardName(position) {
  const name = data.labels[position] ?? grouped(position);
  return html("bdi", { class: name.length > 12 ? "name long" : "name" }, name);
}

/** @param {Stretch} stretch @param {Amount | undefined} rest */
function card(stretch, rest) {
  if (rest === undefined) return html("div", { class: "card found" }, cardName(stretch.from));
  const fork = FORKS.get(span(stretch));
  const title = `${money(rest)} ${BY_OBJECTIVE} for ${span(stretch)}`;
  const count = `${grouped(`${countOf(stretch)}`)} left`;
  if (fork === undefined) {
    return html(
      "div",
      { class: "card beyond", title },
      count,
      html("small", {}, `${moneyWithin(rest, 26)} to finish`),
    );
  }
  const prices = distinctPrices(
    Object.fromEntries(fork.answers.map((it) => [it.verdict, it.price])),
  ).map((price) => moneyWithin(price, 26));
  const price =
    prices.length === 1 ? `pay ${prices[0]}` : `pay ${prices[0]} on fail, ${prices[1]} on pass`;
  const button = html(
    "button",
    { type: "button", class: "card", title },
    cardName(fork.probe),
    html("small", {}, price),
  );
  button.dataset.badge = countOf(stretch) < 100_000 ? `+${countOf(stretch)}` : "+";
  if (fork.answers.some(({ verdict }) => verdict !== "hit")) button.ariaExpanded = "false";
  return button;
}

/** @param {Stretch} stretch @param {Amount | undefined} rest @param {Verdict} [verdict] */
export function twig(stretch, rest, verdict) {
  const { from, to } = data.tree.costliest;
  const isCostliest = BigInt(stretch.from) <= BigInt(from) && BigInt(to) <= BigInt(stretch.to);
  const answer = verdict ? html("span", { class: "answer" }, verdict) : "";
  const head = html("div", { class: "head" }, answer, card(stretch, rest));
  const side = verdict === "lower" || verdict === "fail" ? "below" : "above";
  return html(
    "li",
    { class: `${side} ${isCostliest ? "costliest" : ""}`, "data-span": span(stretch) },
    head,
  );
}

/** @param {Element} button @param {boolean} isUnfolded */
export function setUnfolded(button, isUnfolded) {
  const item = button.closest("li");
  const fork = FORKS.get(item?.dataset.span ?? "");
  if (item === null || fork === undefined) return;
  if (item.children.length === 1) {
    const misses = fork.answers.filter(({ verdict }) => verdict !== "hit");
    item.append(
      html(
        "ul",
        {},
        ...misses.map(({ verdict, rest }) => twig(leftBy(fork, verdict), rest, verdict)),
      ),
    );
  }
  button.ariaExpanded = `${isUnfolded}`;
  item.children[1].toggleAttribute("hidden", !isUnfolded);
}
