// The game's controls.

import { money } from "./amounts.js";
import { board } from "./board.js";
import { advice, commentary, correction, verdictOf } from "./commentary.js";
import { data } from "./data.js";
import { enable, find, findInput, html, onPress } from "./dom.js";
import { Match, randomSecret } from "./match.js";
import { isRoomy, PRICE_TAGS, tileNamed, tiles } from "./tiles.js";

/** @param {Round} round */
function roundLine(round) {
  return html(
    "li",
    {},
    html("span", {}, verdictOf(round)),
    " ",
    html("span", {}, `pay ${money(round.price)}`),
  );
}

function newMatch() {
  return new Match(findInput("#opponent [value=adversary]").checked ? null : randomSecret());
}

export function startGame() {
  const typed = findInput("#guess");
  let match = newMatch();

  /** @param {string} words @param {number | null} hinted */
  function show(words = commentary(match), hinted = null) {
    find("#commentary").textContent = words;
    find("#commentary").classList.toggle("over", match.hint === null);
    find("#paid").textContent = money(match.paid);
    find("#tiles").replaceChildren(...tiles(match, hinted, ask));
    find("#rounds").replaceChildren(...match.rounds.map(roundLine));
    typed.value = hinted === null ? "" : board.positions[hinted];
    enable("#hint", match.hint !== null);
    enable("#move [type=submit]", match.hint !== null);
    enable("#undo", match.rounds.length > 0);
  }

  /** @param {number} probe */
  function ask(probe) {
    if (match.hint === null) return;
    if (!match.allows(probe)) return show(correction(match));
    match.ask(probe);
    show();
  }

  function restart() {
    match = newMatch();
    show();
  }

  find("#move").addEventListener("submit", (event) => {
    event.preventDefault();
    ask(tileNamed(typed.value));
  });
  find("#opponent").addEventListener("change", restart);
  onPress("#restart", restart);
  onPress("#hint", () => match.hint !== null && show(advice(match, match.hint), match.hint));
  onPress("#undo", () => match.rounds.pop() && show());

  const { opening } = data.game;
  find("#opening").hidden = opening.length === 0;
  find("#opening summary").textContent =
    `The plan’s opening: ${opening.length} ${opening.length === 1 ? "round" : "rounds"}, for ${money(match.paid)}`;
  find("#opening ol").replaceChildren(...opening.map(roundLine));
  find("#rounds").setAttribute("start", `${opening.length + 1}`);
  find("#tiles").classList.toggle("labelled", Object.keys(data.labels).length > 0);
  find("#tiles").classList.toggle("many", !isRoomy);
  find("#tiles").style.setProperty(
    "--letters",
    `${Math.max(...PRICE_TAGS.map((tag) => tag.length))}`,
  );
  show();
}
