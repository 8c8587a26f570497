// The tree's controls. It shows the few levels that fit, from whichever box is selected.

import { money, sum } from "./amounts.js";
import { drawBranches } from "./branches.js";
import { bough, twigsOf } from "./cards.js";
import { data } from "./data.js";
import { enable, find, findInput, html, inTurn, onPress, onWidth } from "./dom.js";
import { consult, knownFork } from "./facts.js";
import { wholeLabel } from "./rounds.js";
import { briefMention, capitalised, numeral, span } from "./words.js";

const PHONE_WIDTH = 600;
const MOST_LEVELS = 6;
/** How many probes a server is asked for, below the selected box. */
const PROBES_ON_SHOW = 31;
/** How far one press follows the thick line. A plan can be endlessly deep. */
const LONGEST_FOLLOW = 200;

/** The probes and answers that lead to a twig. @param {Twig} twig */
function stepsTo(twig) {
  const steps = [];
  for (let step = twig.from; step; step = step.parent.from) steps.push(step);
  return steps.reverse();
}

/** @param {Twig} twig @param {(twig: Twig) => void} select */
function showTrail(twig, select) {
  const steps = stepsTo(twig);
  const lines = steps.map(({ parent, probe, answer }) => {
    const button = html("button", {}, `${capitalised(data.noun)} ${briefMention(probe)}`);
    button.addEventListener("click", () => select(parent));
    const price = html("span", { class: "price" }, `pay ${money(answer.price)}`);
    return html("li", {}, button, ` ${answer.verdict} `, price);
  });
  const trail = find("#trail");
  trail.replaceChildren(...lines);
  trail.scrollTop = trail.scrollHeight;

  const paid = money(sum(steps.map(({ answer }) => answer.price)));
  const way = steps.length > 0 ? `The way to the top box costs ${paid}. ` : "";
  const rest = `Finishing ${span(twig.left)} costs ${money(twig.rest ?? "0")} ${data.measure}`;
  const probe = knownFork(twig.left)?.probe;
  const next = probe ? [`, and starts with ${numeral(probe)}.`, wholeLabel(probe)] : ["."];
  find("#whereabouts").replaceChildren(way, rest, ...next);
}

export function startTree() {
  const [grove, outline, queue] = [find("#grove"), findInput("#outline"), inTurn(find("#tree"))];
  /** @type {Twig} */
  const root = { left: data.whole, rest: data.cost, isCostliest: true };
  let selected = root;

  function draw() {
    const hadFocus = grove.contains(document.activeElement);
    grove.classList.toggle("outline", outline.checked);
    for (let levels = MOST_LEVELS; levels > 0; levels--) {
      find("#root").replaceChildren(bough(selected, levels, select));
      if (grove.scrollWidth <= grove.clientWidth && grove.scrollHeight <= grove.clientHeight) break;
    }
    if (hadFocus) find("#root .card").focus({ preventScroll: true });
    drawBranches();
  }

  /** @param {Twig} twig */
  async function moveTo(twig) {
    await consult({ ask: "subtree", within: twig.left, most: PROBES_ON_SHOW });
    const wasInTrail = find("#trail").contains(document.activeElement);
    selected = twig;
    draw();
    showTrail(twig, select);
    if (wasInTrail) find("#root .card").focus();
    for (const button of ["#up", "#top"]) enable(button, twig !== root);
  }

  /** @param {Twig} twig */
  function select(twig) {
    queue(async () => {
      await moveTo(twig);
      find("#root .card").scrollIntoView({ block: "nearest" });
    });
  }

  async function followCostliest() {
    let twig = selected.isCostliest ? selected : root;
    for (let step = 0; step < LONGEST_FOLLOW; step++) {
      const next = twigsOf(twig).find((side) => side.isCostliest && side.rest !== undefined);
      if (next && !knownFork(next.left)) {
        await consult({ ask: "subtree", within: next.left, most: 1 });
      }
      if (next === undefined || !knownFork(next.left)) break;
      twig = next;
    }
    await moveTo(twig);
  }

  onPress("#up", () => queue(() => moveTo(selected.from?.parent ?? root)));
  onPress("#top", () => queue(() => moveTo(root)));
  onPress("#follow", () => queue(followCostliest));
  outline.addEventListener("change", draw);
  outline.checked = grove.clientWidth < PHONE_WIDTH;
  onWidth(grove, draw);
  queue(() => moveTo(root));
}
