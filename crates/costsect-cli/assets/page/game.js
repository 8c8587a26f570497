// The game's controls.

import { money } from "./amounts.js";
import { advice, commentary, filler } from "./commentary.js";
import { data } from "./data.js";
import { enable, find, findInput, inTurn, isRepeat, onPress } from "./dom.js";
import { randomSecret } from "./facts.js";
import { Match } from "./match.js";
import { finding, roundLine } from "./rounds.js";
import { savedMatch, saveMatch } from "./saved.js";
import { showTiles } from "./tiles.js";
import { objection, readGuess } from "./typing.js";
import { numeral } from "./words.js";

/** The most rounds that the plan plays for one press. A plan can be endlessly deep. */
const LONGEST_SKIP = 400;

export function startGame() {
  const [typed, remark] = [findInput("#guess"), find("#commentary")];
  const queue = inTurn(find("#game"));
  let match = new Match(null);

  /** @param {Fork} [hint] */
  async function show(hint) {
    const words = hint ? advice(match, hint) : await commentary(match);
    await showTiles(match, hint?.probe ?? null, (probe) => queue(() => play(probe)));
    remark.textContent = words.trim();
    remark.className = match.isOver ? "over" : "";
    find("#paid").textContent = money(match.paid);
    find("#rounds").replaceChildren(...match.rounds.map(roundLine));
    find("#finding").replaceChildren(...finding(match));
    enable("#hint", !match.isOver);
    enable("#ask", !match.isOver);
    enable("#undo", match.rounds.length > 0);
    enable("#skip", !match.isOver && match.field === undefined);
    typed.ariaInvalid = null;
    saveMatch(match);
  }

  /** @param {string} cause */
  function refuse(cause) {
    remark.textContent = cause;
    remark.className = "refused";
    typed.ariaInvalid = "true";
  }

  /** @param {Position} probe */
  async function play(probe) {
    if (match.isOver) return;
    if (!(await match.play(probe))) return refuse(objection(probe, match));
    if (typed.value === numeral(probe)) typed.value = "";
    await show();
  }

  /** @param {string} text */
  async function playTyped(text) {
    if (match.isOver) return;
    const reading = await readGuess(text, match);
    if ("probe" in reading) await play(reading.probe);
    else refuse(reading.problem);
    if (typed.ariaInvalid && typed.value === "") {
      typed.value = text;
      typed.select();
    }
    remark.scrollIntoView({ block: "nearest" });
  }

  async function restart() {
    match = new Match(findInput("[value=adversary]").checked ? null : await randomSecret());
    typed.value = "";
    await show();
  }

  async function giveHint() {
    const hint = await match.hint();
    if (hint) typed.value = numeral(hint.probe);
    await show(hint);
  }

  async function skipOpening() {
    for (let round = 0; round < LONGEST_SKIP && match.field === undefined; round++) {
      const hint = await match.hint();
      if (hint === undefined) break;
      await match.play(hint.probe);
    }
    typed.value = "";
    await show();
  }

  find("#ask").addEventListener("click", (event) => isRepeat(event) && event.preventDefault());
  find("#move").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = typed.value;
    typed.value = "";
    queue(() => playTyped(text));
  });
  find("#opponent").addEventListener("change", () => queue(restart));
  onPress("#restart", () => queue(restart));
  onPress("#hint", () => queue(giveHint));
  onPress("#skip", () => queue(skipOpening));
  onPress("#undo", () => queue(async () => match.rounds.pop() && show()));

  typed.inputMode = { none: "numeric", digits: "numeric", numbers: "decimal", text: "" }[
    data.naming
  ];
  typed.size = Math.max(data.naming === "text" ? 18 : 8, numeral(data.whole.to).length);
  find("#skip").hidden = match.field !== undefined;
  find("#remark").dataset.filler = filler();
  queue(async () => {
    const saved = await savedMatch();
    if (saved === undefined) return restart();
    match = saved;
    findInput(`[value=${match.secret === null ? "adversary" : "secret"}]`).checked = true;
    await show();
  });
}
