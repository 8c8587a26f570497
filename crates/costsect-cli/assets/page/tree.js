// The tree's controls.

import { drawBranches } from "./branches.js";
import { setUnfolded, twig } from "./cards.js";
import { data } from "./data.js";
import { enable, find, findInput, onPress, onWidth } from "./dom.js";

const PHONE_WIDTH = 600;

/** The folded boxes that are on show. */
function folded(within = "li") {
  const buttons = document.querySelectorAll(`#root ${within} > .head > [aria-expanded=false]`);
  return [...buttons].filter((button) => !button.closest("[hidden]"));
}

/** @param {Iterable<Element>} buttons @param {boolean} isUnfolded */
function setAll(buttons, isUnfolded) {
  for (const button of buttons) setUnfolded(button, isUnfolded);
}

/** Opens as many levels as fit without scrolling. @param {HTMLElement} grove */
function unfoldToFit(grove) {
  for (let level = 0; level < 5; level++) {
    const buttons = folded();
    setAll(buttons, true);
    if (
      level > 0 &&
      (grove.scrollWidth > grove.clientWidth || grove.scrollHeight > grove.clientHeight)
    ) {
      return setAll(buttons, false);
    }
  }
}

export function startTree() {
  const [grove, outline] = [find("#grove"), findInput("#outline")];

  /** Makes a change, and keeps `anchor` where the reader sees it as far as scrolling allows.
   * @param {() => void} act @param {Element} anchor */
  function change(act, anchor = find("#root .card")) {
    const before = anchor.getBoundingClientRect().x;
    act();
    grove.classList.toggle("outline", outline.checked);
    grove.scrollLeft += anchor.getBoundingClientRect().x - before;
    enable("#unfold", folded().length > 0);
    drawBranches();
  }

  function followCostliest() {
    for (let next = folded(".costliest"); next.length > 0; next = folded(".costliest"))
      setAll(next, true);
  }

  grove.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[aria-expanded]");
    if (button) change(() => setUnfolded(button, button.ariaExpanded === "false"), button);
  });
  onPress("#unfold", () => change(() => setAll(folded(), true)));
  onPress("#fold", () =>
    change(() => setAll(grove.querySelectorAll("[aria-expanded=true]"), false)),
  );
  onPress("#follow", () => {
    change(followCostliest);
    [...grove.querySelectorAll(".costliest > .head")]
      .at(-1)
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  });
  outline.addEventListener("change", () => change(() => {}));

  outline.checked = grove.clientWidth < PHONE_WIDTH;
  grove.classList.toggle("outline", outline.checked);
  find("#root").append(twig(data.whole, data.tree.forks[0].cost));
  change(() => unfoldToFit(grove));
  onWidth(grove, drawBranches);
}
