// The list of a game's rounds, with every name in full.

import { isBound, money } from "./amounts.js";
import { mistake, sought, verdictOf } from "./commentary.js";
import { data } from "./data.js";
import { copyable, html } from "./dom.js";
import { briefMention, labelOf, numeral } from "./words.js";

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

/** The answer's whole label, once it is found. @param {import("./match.js").Match} match */
export function finding({ isOver, left }) {
  const label = isOver ? wholeLabel(left.from) : "";
  return label ? [`${sought()} is ${numeral(left.from)}:`, label] : [];
}
