// Starts the parts of a page that the templates have written.

import { startBills } from "./bills.js";
import { data, setData } from "./data.js";
import { resetFacts } from "./facts.js";
import { startFirstProbes } from "./first-probes.js";
import { startGame } from "./game.js";
import { startTable } from "./table.js";
import { startTree } from "./tree.js";

/** @param {Pick<Reply, "data" | "facts">} lesson @param {Ask} [ask] */
export function startLesson(lesson, ask) {
  setData(lesson.data);
  resetFacts(lesson.facts, ask);
  if (data.firstProbe === null) return;
  startGame();
  startTree();
}

/** @param {Figures} figures */
export function startFigures({ firstProbes, sampled, bills }) {
  startFirstProbes(firstProbes);
  startTable(sampled);
  startBills(bills);
}
