// The tree. It shows the few levels that fit, from whichever box is selected.

import { grouped, money, moneyWithin, sum } from "./amounts.js";
import { wholeLabel } from "./commentary.js";
import { data } from "./data.js";
import {
  actionQueue,
  enable,
  find,
  findInput,
  html,
  isRepeat,
  onPress,
  onWidth,
  svg,
} from "./dom.js";
import { isLive, knownFork, request } from "./facts.js";
import { answerFor, countOf, leftBy } from "./forks.js";
import {
  briefMention,
  capitalised,
  distinguished,
  hasTextLabels,
  labelOf,
  mention,
  numeral,
  spanText,
} from "./names.js";
import { breakable, distinctPrices } from "./tiles.js";

const PHONE_WIDTH = 600;
const MAX_LEVELS = 6;
/** How many probes a server is asked for, below the selected box. */
const PROBES_ON_SHOW = 31;
/** How far one press follows the thick line. A plan's depth has no useful bound. */
const MAX_FOLLOWED_STEPS = 200;

/** @typedef {(position: Position) => HTMLElement} CardNamer */

/** The nodes that a node's probe leads to, as far as the page knows.
 * @param {TreeNode} parent @returns {TreeNode[]} */
function childrenOf(parent) {
  const fork = parent.rest === undefined ? undefined : knownFork(parent.left);
  if (fork === undefined) return [];
  const worst = parent.isCostliest ? answerFor(fork, data.costliest) : undefined;
  return fork.answers
    .filter(({ verdict }) => verdict !== "hit")
    .map((answer) => ({
      left: leftBy(fork, answer.verdict),
      rest: answer.rest,
      isCostliest: answer === worst,
      from: { parent, probe: fork.probe, answer },
    }));
}

/** Names the boxes of the top levels, without what their labels share.
 * @param {TreeNode} top @param {number} levels @returns {CardNamer} */
function cardNamer(top, levels) {
  /** @type {(node: TreeNode, levels: number) => Position[]} */
  const shown = (node, levels) => [
    knownFork(node.left)?.probe ?? node.left.from,
    ...(levels > 0 ? childrenOf(node) : []).flatMap((child) => shown(child, levels - 1)),
  ];
  const positions = shown(top, levels).filter(labelOf);
  const labels = distinguished(positions.map((position) => labelOf(position) ?? ""));
  return (position) => {
    const name = labels[positions.indexOf(position)] ?? numeral(position);
    return breakable(name, name.length > 12 ? "name long" : "name");
  };
}

/** @param {Fork} fork */
function priceTag({ answers }) {
  const byVerdict = Object.fromEntries(answers.map(({ verdict, price }) => [verdict, price]));
  const [one, other] = distinctPrices(byVerdict).map((price) => moneyWithin(price, 26));
  return other === undefined ? `pay ${one}` : `pay ${one} on fail, ${other} on pass`;
}

/** @param {TreeNode} node @param {CardNamer} cardName */
function card({ left, rest }, cardName) {
  if (rest === undefined) {
    return html("div", { class: "card found", title: mention(left.from) }, cardName(left.from));
  }
  const [fork, outlook] = [knownFork(left), `${money(rest)} ${data.measure} for ${spanText(left)}`];
  if (fork === undefined) {
    return html(
      isLive() ? "button" : "div",
      { class: "card beyond", title: outlook },
      `${grouped(`${countOf(left)}`)} left`,
      html("small", {}, `${moneyWithin(rest, 26)} to finish`),
    );
  }
  const title = `${mention(fork.probe)}: ${outlook}`;
  const price = html("small", {}, priceTag(fork));
  return html("button", { class: "card", title }, cardName(fork.probe), price);
}

/** A node, with `levels` below it.
 * @param {TreeNode} node @param {number} levels @param {(node: TreeNode) => void} select
 * @param {CardNamer} cardName @returns {HTMLElement} */
function subtree(node, levels, select, cardName) {
  const [box, below, verdict] = [card(node, cardName), childrenOf(node), node.from?.answer.verdict];
  if (box.tagName === "BUTTON") {
    box.addEventListener("click", (event) => isRepeat(event) || select(node));
  }
  if (levels === 0 && below.length > 0) {
    box.dataset.badge = countOf(node.left) < 100_000 ? `+${countOf(node.left)}` : "+";
  }
  const sides =
    levels === 0 ? [] : below.map((side) => subtree(side, levels - 1, select, cardName));
  const lean = verdict === "lower" || verdict === "fail" ? "below" : "above";
  return html(
    "li",
    { class: `${lean} ${node.isCostliest ? "costliest" : ""}` },
    html("div", { class: "head" }, verdict ? html("span", { class: "answer" }, verdict) : "", box),
    sides.length > 0 ? html("ul", {}, ...sides) : "",
  );
}

function drawEdges() {
  const origin = find("#tree-canvas").getBoundingClientRect();
  const isOutline = find("#tree-view").classList.contains("outline");
  /** @param {Element} item */
  const headOf = (item) => {
    const { x, y, width, height } = item.children[0].getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  /** @param {DOMRect} parent @param {DOMRect} child */
  const edge = (parent, child) => {
    if (isOutline)
      return `M${parent.x + 8} ${parent.y + parent.height / 2}V${child.y + child.height / 2}H${child.x + 8}`;
    const [from, to] = [parent.x + parent.width / 2, child.x + child.width / 2];
    const bend = (parent.bottom + child.y) / 2;
    return `M${from} ${parent.bottom}C${from} ${bend} ${to} ${bend} ${to} ${child.y}v30`;
  };

  const edges = { plain: "", costliest: "" };
  for (const item of document.querySelectorAll("#root li li")) {
    const parent = item.parentElement?.closest("li") ?? item;
    edges[item.classList.contains("costliest") ? "costliest" : "plain"] += edge(
      headOf(parent),
      headOf(item),
    );
  }
  find("#edges").replaceChildren(
    ...Object.entries(edges).map(([look, d]) => svg("path", { class: look, d })),
  );
}

/** The probes and answers that lead to a node. @param {TreeNode} node */
function stepsTo(node) {
  const steps = [];
  for (let step = node.from; step; step = step.parent.from) steps.push(step);
  return steps.reverse();
}

/** @param {TreeNode} node @param {(node: TreeNode) => void} select */
function showTrail(node, select) {
  const steps = stepsTo(node);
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
  const rest = `Finishing ${spanText(node.left)} costs ${money(node.rest ?? "0")} ${data.measure}`;
  const probe = knownFork(node.left)?.probe;
  const next = probe ? [`, and starts with ${numeral(probe)}.`, wholeLabel(probe)] : ["."];
  find("#tree-summary").replaceChildren(way, rest, ...next);
}

/** @param {HTMLElement} element */
function overflows({ scrollWidth, clientWidth, scrollHeight, clientHeight }) {
  return scrollWidth > clientWidth || scrollHeight > clientHeight;
}

export function startTree() {
  const [view, outline, queue] = [
    find("#tree-view"),
    findInput("#outline"),
    actionQueue(find("#tree")),
  ];
  /** @type {TreeNode} */
  const root = { left: data.whole, rest: data.cost, isCostliest: true };
  let selected = root;

  /** Returns how many levels fit below the top box. */
  function draw() {
    const hadFocus = view.contains(document.activeElement);
    view.classList.toggle("outline", outline.checked);
    let levels = MAX_LEVELS + 1;
    do {
      levels--;
      find("#root").replaceChildren(subtree(selected, levels, select, cardNamer(selected, levels)));
    } while (levels > 1 && overflows(view));
    if (hadFocus) find("#root .card").focus({ preventScroll: true });
    drawEdges();
    return levels;
  }

  /** Long names fit better side by side with their prices, one box to a line. */
  async function start() {
    await moveTo(root);
    if (outline.checked || !hasTextLabels()) return;
    const levelsAsTree = draw();
    outline.checked = true;
    outline.checked = draw() > levelsAsTree;
    draw();
  }

  /** @param {TreeNode} node */
  async function moveTo(node) {
    await request({ ask: "subtree", within: node.left, most: PROBES_ON_SHOW });
    const wasInTrail = find("#trail").contains(document.activeElement);
    selected = node;
    draw();
    showTrail(node, select);
    if (wasInTrail) find("#root .card").focus();
    for (const button of ["#up", "#top"]) enable(button, node !== root);
  }

  /** @param {TreeNode} node */
  function select(node) {
    queue(async () => {
      await moveTo(node);
      find("#root .card").scrollIntoView({ block: "nearest" });
    });
  }

  async function followCostliest() {
    let node = selected.isCostliest ? selected : root;
    for (let step = 0; step < MAX_FOLLOWED_STEPS; step++) {
      const next = childrenOf(node).find((side) => side.isCostliest && side.rest !== undefined);
      if (next && !knownFork(next.left)) {
        await request({ ask: "subtree", within: next.left, most: 1 });
      }
      if (next === undefined || !knownFork(next.left)) break;
      node = next;
    }
    await moveTo(node);
  }

  onPress("#up", () => queue(() => moveTo(selected.from?.parent ?? root)));
  onPress("#top", () => queue(() => moveTo(root)));
  onPress("#follow", () => queue(followCostliest));
  view.classList.toggle("labelled", hasTextLabels());
  outline.addEventListener("change", draw);
  outline.checked = view.clientWidth < PHONE_WIDTH;
  onWidth(view, draw);
  queue(start);
}
