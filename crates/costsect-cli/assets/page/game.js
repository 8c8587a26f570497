// The game's controls.

import { money } from "./amounts.js";
import { advice, commentary, finding, longestRemark, roundLine } from "./commentary.js";
import { data } from "./data.js";
import { actionQueue, enable, find, findInput, isRepeat, onPress } from "./dom.js";
import { chooseOpponent, Match, newMatch, savedMatch, saveMatch } from "./match.js";
import { hasTextLabels, numeral } from "./names.js";
import { showTiles } from "./tiles.js";
import { readGuess, whyNotAllowed } from "./typing.js";

/** The most rounds that the plan plays for one press. A plan's depth has no useful bound. */
const MAX_SKIPPED_ROUNDS = 400;

/** @param {string} storageKey Identifies the problem. */
export function startGame(storageKey) {
  const [typed, remark] = [findInput("#guess"), find("#commentary")];
  const enqueue = actionQueue(find("#game"));
  let match = new Match(null);
  /** The hint on show. Its name may fit other candidates too. @type {Position | undefined} */
  let hinted;

  /** Queues an action, which leaves the game as it was if a request fails halfway.
   * @param {() => Promise<unknown>} action */
  function queue(action) {
    enqueue(async () => {
      const [before, rounds] = [match, [...match.rounds]];
      try {
        await action();
      } catch (error) {
        match = before;
        match.rounds = rounds;
        throw error;
      }
    });
  }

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
    findInput(`[value=${match.secret === null ? "adversary" : "secret"}]`).checked = true;
    hinted = hint?.probe;
    saveMatch(storageKey, match);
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
    if (!(await match.play(probe))) return refuse(whyNotAllowed(probe, match));
    await show();
    if (typed.value === numeral(probe)) typed.value = "";
  }

  /** Text that is not played goes back into the field. @param {string} text */
  async function playTyped(text) {
    if (match.isOver) return;
    const roundsBefore = match.rounds.length;
    let isPlayed = false;
    try {
      const guess =
        hinted !== undefined && text === numeral(hinted)
          ? { probe: hinted }
          : await readGuess(text, match);
      if ("probe" in guess) await play(guess.probe);
      else refuse(guess.problem);
      isPlayed = match.rounds.length > roundsBefore;
      remark.scrollIntoView({ block: "nearest" });
    } finally {
      if (isPlayed && typed.value === text) typed.value = "";
      if (!isPlayed && typed.value === "") {
        typed.value = text;
        typed.select();
      }
    }
  }

  /** @param {boolean} isAdversary */
  async function restart(isAdversary) {
    match = await newMatch(isAdversary);
    await show();
    typed.value = "";
  }

  async function giveHint() {
    const hint = await match.hint();
    if (hint) typed.value = numeral(hint.probe);
    await show(hint);
  }

  async function skipOpening() {
    for (let round = 0; round < MAX_SKIPPED_ROUNDS && match.field === undefined; round++) {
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
  find("#opponent").addEventListener("change", () => {
    const isAdversary = findInput("[value=adversary]").checked;
    chooseOpponent(isAdversary);
    queue(() => restart(isAdversary));
  });
  onPress("#restart", () => queue(() => restart(match.secret === null)));
  onPress("#hint", () => queue(giveHint));
  onPress("#skip", () => queue(skipOpening));
  onPress("#undo", (event) => isRepeat(event) || queue(async () => match.rounds.pop() && show()));

  if (!hasTextLabels()) typed.inputMode = data.naming === "numbers" ? "decimal" : "numeric";
  typed.size = Math.max(hasTextLabels() ? 18 : 8, numeral(data.whole.to).length);
  find("#skip").hidden = match.field !== undefined;
  find("#remark").dataset.filler = longestRemark();
  queue(async () => {
    match = (await savedMatch(storageKey)) ?? (await newMatch());
    await show();
  });
}
