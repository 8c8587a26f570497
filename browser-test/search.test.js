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

  test(`a parallel search of a list has a row for each worker, and its names stay text: ${width} px`, () =>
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
