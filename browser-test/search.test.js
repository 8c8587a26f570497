import assert from "node:assert/strict";
import { test } from "node:test";
import { assertApart, LABELS, WIDTHS, withSearch } from "./support.js";

const COUNT_RUNS = "echo . >> runs; runs=$(wc -l < runs)";

for (const width of WIDTHS) {
  for (const [flag, probe] of [
    ["--metric output", "echo $((900 + runs % 7 + 200 * (COSTSECT_PROBE >= 37)))us"],
    ["--flaky", "test $COSTSECT_PROBE -lt 37 || test $((runs % 4)) = 0"],
  ]) {
    test(`a search's step is drawn where its answer is: ${flag} at ${width} px`, () =>
      withSearch(
        `--good 0 --bad 100 ${flag}`,
        `${COUNT_RUNS}; ${probe}`,
        async (page) => {
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
          /** @param {string} selector */
          const box = (selector) =>
            page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());
          const [before, after] = [await box(".level.good"), await box(".level.bad")];
          assert.ok(after.y < before.y);
          assert.equal(await page.textContent("#readings text.mark"), "37");
          assert.ok(Math.abs((await box("#readings line.mark")).x - after.x) < 3);
          await assertApart(page, "svg text");
        },
        width,
      ));
  }

  test(`large measurements have an axis whose labels differ and fit: ${width} px`, () =>
    withSearch(
      "--good 0 --bad 20 --metric output",
      `${COUNT_RUNS}; echo $((1250000000 + runs % 7 + 200 * (COSTSECT_PROBE >= 7)))`,
      async (page) => {
        const labels = page.locator("#readings .rule + text");
        const texts = await labels.allTextContents();
        assert.ok(texts.length > 2 && new Set(texts).size === texts.length, `${texts}`);
        const [label, panel] = [labels.first(), page.locator("#readings .panel")];
        assert.ok(Number((await label.boundingBox())?.x) > Number((await panel.boundingBox())?.x));
      },
      width,
    ));

  test(`a search that stopped fits the screen, with its advice and its prices: ${width} px`, () =>
    withSearch(
      "--good 0 --bad 100 --setup true --setup-cost 5",
      "test $COSTSECT_PROBE -gt 40 && exit 1; exit 200",
      async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        assert.match(await page.innerText("h1"), /^The search stopped at \d+\.$/);
        assert.match(await page.locator(".command").last().innerText(), /^costsect resume /);
        await assertApart(page, ".probes li > span:not(:empty), #about dl > *");
      },
      width,
    ));

  test(`a parallel search of a list has a row for each job, and its names stay text: ${width} px`, () =>
    withSearch(
      "--list labels.txt -j 2",
      'case "$COSTSECT_PROBE" in *script* | *svg* | a*) ;; *) exit 1 ;; esac',
      async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        assert.equal(await page.innerText("h1"), `${LABELS[3]} is the first bad candidate`);
        assert.equal(await page.locator("img, script").count(), 0);
        assert.equal(await page.locator(".lanes > svg").count(), 2);
        await assertApart(page, ".lanes > *");
      },
      width,
    ));
}
