// The candidates of the game, as tiles to press. The keyboard types a guess instead.

import { money, moneyWithin } from "./amounts.js";
import { board, stretchOf } from "./board.js";
import { data } from "./data.js";
import { html } from "./dom.js";
import { START } from "./match.js";
import { mention, shortener } from "./words.js";

const shortName = shortener(stretchOf(board, START));
export const isRoomy = board.positions.length <= 30;

/** One price, or two if it depends on the answer. @param {Partial<Record<Verdict, Amount>>} prices */
export function distinctPrices({ hit, ...misses }) {
  const amounts = Object.values(misses);
  return [...new Set(amounts.length > 0 ? amounts : [hit ?? "0"])];
}

/** @param {number} index */
function pricesAt(index) {
  return index in board.prices ? distinctPrices(board.prices[index]) : [];
}

export const PRICE_TAGS = board.positions.map((_, index) => {
  const prices = pricesAt(index)
    .map((price) => moneyWithin(price, 7))
    .join(" / ");
  return prices === "" ? "fails" : isRoomy ? `pay ${prices}` : prices;
});

/** @param {import("./match.js").Match} match @param {number | null} hinted
 * @param {(probe: number) => void} press */
export function tiles(match, hinted, press) {
  const { first, last } = match.left;
  return board.positions.map((position, index) => {
    const [label, isLeft] = [data.labels[position], first <= index && index <= last];
    const isFound = isLeft && match.hint === null;
    const state = isFound ? "found" : index === hinted ? "hinted" : isLeft ? "" : "out";
    const tile = html(
      "button",
      {
        type: "button",
        class: `tile ${state}`,
        tabindex: -1,
        title: [mention(position), ...pricesAt(index).map(money)].join(", pay "),
      },
      html("b", {}, shortName(position)),
      label ? html("bdi", {}, label) : "",
      html("small", {}, isFound ? "✓ found" : index === hinted ? "★ hint" : PRICE_TAGS[index]),
    );
    tile.toggleAttribute("disabled", !match.allows(index));
    tile.addEventListener("click", () => press(index));
    return tile;
  });
}

/** The tile that some typing names: by its number, the digits shown on it, or its label.
 * @param {string} typed */
export function tileNamed(typed) {
  const digits = typed.replace(/[\s,_…]/g, "");
  const byNumber = board.positions.findIndex(
    (at) => at === digits || shortName(at) === `…${digits}`,
  );
  return byNumber >= 0
    ? byNumber
    : board.positions.findIndex((at) => data.labels[at] === typed.trim());
}
