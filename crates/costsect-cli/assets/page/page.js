// Starts the parts of a page that the templates have written.

import { startFirstProbes, startSecretCosts } from "./cost-charts.js";
import { data, setData } from "./data.js";
import { resetFacts } from "./facts.js";
import { startGame } from "./game.js";
import { startTable } from "./table.js";
import { startTree } from "./tree.js";

/** @param {Pick<Reply, "data" | "facts">} reply
 * @param {string} address Where the problem is stated. @param {Ask} [ask] */
export function startPage(reply, address, ask) {
  setData(reply.data);
  resetFacts(reply.facts, ask);
  if (data.firstProbe === null) return;
  startGame([address, data.whole.from, data.whole.to, data.cost].join(" "));
  startTree();
}

/** @param {Figures} figures */
export function startFigures({ firstProbes, sampled, secretCosts }) {
  startFirstProbes(firstProbes);
  startTable(sampled);
  startSecretCosts(secretCosts);
}
