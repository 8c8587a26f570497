// The candidates of the game, as tiles to press. The keyboard types a guess instead.

import { money, moneyWithin } from "./amounts.js";
import { find, html, isRepeat } from "./dom.js";
import { facts, isLive, learnPrices } from "./facts.js";
import { countOf, holds, positionsIn, probesIn } from "./forks.js";
import { distinguished, labelOf, mention, numeral, shortener, wordsOf } from "./names.js";

/** @typedef {import("./match.js").Match} Match */

const ROOMY_TILES = 30;
const SPREAD_TILES = 8n;

/** One price, or two if it depends on the answer. @param {Prices} prices */
export function distinctPrices({ hit, ...misses }) {
  const amounts = Object.values(misses);
  return [...new Set(amounts.length > 0 ? amounts : hit ? [hit] : [])];
}

/** A label whose lines break between its words. @param {string} label */
export function breakable(label, look = "") {
  return html("bdi", { class: look }, ...wordsOf(label).flatMap((word) => [word, html("wbr", {})]));
}

/** All the candidates once they are few, and until then some that the page can answer.
 * @param {Match} match */
async function offered(match) {
  if (match.field) return positionsIn(match.field);
  if (!isLive() || match.isOver) return [(await match.hint())?.probe ?? match.left.from];
  const open = probesIn(match.left);
  const spread = Array.from({ length: Number(SPREAD_TILES) }, (_, index) => {
    return `${BigInt(open.from) + (countOf(open) * BigInt(index + 1)) / (SPREAD_TILES + 1n)}`;
  });
  return [...new Set(spread)];
}

/** Shows the tiles. Their sizes depend only on which they are, so a guess moves none.
 * @param {Match} match @param {Position | null} hinted @param {(probe: Position) => void} press */
export async function showTiles(match, hinted, press) {
  const positions = await offered(match);
  await learnPrices(positions);
  const isRoomy = positions.length <= ROOMY_TILES;
  const names = positions.map(match.field ? shortener(match.field) : numeral);
  const hasLabels = positions.some(labelOf);
  const labels = distinguished(positions.map((at) => labelOf(at) ?? ""));
  const prices = positions.map((position) => distinctPrices(facts.prices[position] ?? {}));
  const tags = prices.map((amounts) => {
    const tag = amounts.map((price) => moneyWithin(price, 7)).join(" / ");
    return tag === "" ? "fails" : isRoomy ? `pay ${tag}` : tag;
  });

  const tiles = positions.map((position, index) => {
    const isLeft = holds(match.left, position);
    const isFound = isLeft && match.isOver;
    const state = isFound ? "found" : position === hinted ? "hinted" : isLeft ? "" : "out";
    const title = [mention(position), ...prices[index].map(money)].join(", pay ");
    const tile = html(
      "button",
      { type: "button", class: `tile ${state}`, tabindex: -1, title },
      html("b", {}, names[index]),
      hasLabels ? breakable(labels[index]) : "",
      html("small", {}, isFound ? "✓ found" : position === hinted ? "★ hint" : tags[index]),
    );
    tile.toggleAttribute("disabled", !match.allows(position));
    tile.addEventListener("click", (event) => isRepeat(event) || press(position));
    return tile;
  });

  const holder = find("#tiles");
  /** @param {string[]} texts */
  const longest = (texts) => Math.max(...texts.map((text) => text.length));
  holder.classList.toggle("labelled", hasLabels);
  holder.classList.toggle("many", !isRoomy);
  holder.style.setProperty("--letters", `${Math.max(longest(tags), 1.5 * longest(names))}`);
  holder.replaceChildren(...tiles);
  const hint = tiles[positions.indexOf(hinted ?? "")];
  if (hint) holder.scrollTop = hint.offsetTop - holder.offsetTop - hint.offsetHeight;
}
