import assert from "node:assert/strict";
import { test } from "node:test";
import { assertApart, LABELLED, withDrawing } from "./support.js";

/** The texts that a real font pushes out of their box, or off the paper. */
function overflowing() {
  const texts = [...document.querySelectorAll("text")].filter((text) => {
    const inner = text.getBoundingClientRect();
    const box = text.parentElement?.querySelector("rect")?.getBoundingClientRect() ?? new DOMRect();
    return inner.left < box.left || inner.right > box.right;
  });
  return texts.map((text) => text.textContent);
}

for (const problem of ["10", "100", "1e18", "9 --feedback pass-fail --pass-cost 10h", LABELLED]) {
  test(`the SVG's texts fit their boxes, which do not overlap: ${problem}`, () =>
    withDrawing(problem, async (page) => {
      assert.deepEqual(await page.evaluate(overflowing), []);
      await assertApart(page, "g > rect, svg > text");
    }));
}

test("the SVG follows the reader's colour scheme", () =>
  withDrawing("10", async (page) => {
    await page.emulateMedia({ colorScheme: "light" });
    const paper = () => page.$eval(".paper", (rect) => getComputedStyle(rect).fill);
    assert.equal(await paper(), "rgb(253, 252, 249)");
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await paper(), "rgb(20, 23, 29)");
  }));
