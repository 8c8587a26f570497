import assert from "node:assert/strict";
import { test } from "node:test";
import { assertApart, DESKTOP, PHONE, withSearch } from "./support.js";

const COUNT_RUNS = "echo . >> runs; runs=$(wc -l < runs)";

for (const width of [DESKTOP, PHONE]) {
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
}
