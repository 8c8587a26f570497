// Joins the boxes of the tree, wherever the browser has put them.

import { find, svg } from "./dom.js";

export function drawBranches() {
  const origin = find("#crown").getBoundingClientRect();
  const isOutline = find("#grove").classList.contains("outline");
  /** @param {Element} item */
  const headOf = (item) => {
    const { x, y, width, height } = item.children[0].getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  /** @param {DOMRect} parent @param {DOMRect} child */
  const course = (parent, child) => {
    if (isOutline)
      return `M${parent.x + 8} ${parent.y + parent.height / 2}V${child.y + child.height / 2}H${child.x + 8}`;
    const [from, to] = [parent.x + parent.width / 2, child.x + child.width / 2];
    const bend = (parent.bottom + child.y) / 2;
    return `M${from} ${parent.bottom}C${from} ${bend} ${to} ${bend} ${to} ${child.y}v30`;
  };

  const courses = { plain: "", costliest: "" };
  for (const item of document.querySelectorAll("#root li li")) {
    const parent = item.parentElement?.closest("li") ?? item;
    courses[item.classList.contains("costliest") ? "costliest" : "plain"] += course(
      headOf(parent),
      headOf(item),
    );
  }
  find("#branches").replaceChildren(
    ...Object.entries(courses).map(([look, d]) => svg("path", { class: look, d })),
  );
}
