import assert from "node:assert/strict";
import { test } from "node:test";
import { assertApart, LABELLED, LABELS, withReport } from "./support.js";

test("the tree unfolds on a click, and by keyboard", () =>
  withReport("10", async (page) => {
    const names = () => page.locator(".card:visible .name").allInnerTexts();
    await page.click("#fold");
    assert.deepEqual(await names(), ["7"]);
    await page.click("#root .card");
    assert.deepEqual(await names(), ["7", "3", "9"]);
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual(await names(), ["7", "3", "9", "8", "10"]);
  }));

test("the costliest path of a huge tree unfolds to its end", () =>
  withReport("1e18", async (page) => {
    await page.click("#follow");
    const prices = await page.locator(".costliest > .head small").allInnerTexts();
    const total = prices.reduce((sum, price) => sum + BigInt(price.replace(/\D/g, "")), 0n);
    assert.equal(total, 53960757718747709498n);
    await assertApart(page, ".head");
  }));

test("the first guesses of 1 to 4 cost 4, 5, 4 and 6", () =>
  withReport("4", async (page) => {
    await page.focus("#first-probes .chart");
    const costs = [];
    for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight"]) {
      await page.keyboard.press(key);
      costs.push((await page.innerText("#first-probes .readout")).match(/costs (\d+)/)?.[1]);
    }
    assert.deepEqual(costs, ["4", "5", "4", "6"]);
  }));

test("a secret shows what both searches pay for it", () =>
  withReport("10", async (page) => {
    await page.press("#bills .chart", "End");
    assert.match(await page.innerText("#bills .readout"), /is 10, the plan pays 16, .* pays 22/);
  }));

test("the table fills step by step, and a cell follows from its sides", () =>
  withReport("10", async (page) => {
    const [figures, readout] = [page.locator(".figure"), page.locator("#table .readout")];
    assert.equal(await figures.count(), 55);
    assert.match(await readout.innerText(), /1 to 10 costs 16.*pay 7 \+ 9 to finish = 16/s);
    await page.press("#heat-map", "ArrowLeft");
    assert.match(await readout.innerText(), /^1 to 9 costs 14/);
    await page.click("#empty");
    await page.click("#step");
    assert.equal(await figures.count(), 11);
    await page.click("#sweep");
    await page.click("#step");
    assert.match(await readout.innerText(), /^1 to 3 costs 2/);
    assert.equal(await page.locator(".side").count(), 2);
  }));

for (const [problem, cost] of [
  ["4 --cost 133s*x --objective expected", "4m 59.3s"],
  ["2 --cost 1234.56789", "1,234.56789"],
]) {
  test(`the body writes a cost as the headline does: ${problem}`, () =>
    withReport(problem, async (page) => {
      for (const part of ["h1", "#first-probes .readout strong", "#table .readout strong"]) {
        const sentence = await page.innerText(part);
        assert.equal(sentence.match(/(\d[\d,.ms ]*?)(?: on | at |\.$)/)?.[1], cost);
      }
    }));
}

test("labels stay text", () =>
  withReport(LABELLED, async (page) => {
    assert.deepEqual(await page.locator(".tile bdi").allTextContents(), LABELS);
    for (const _ of LABELS) await page.click("#unfold", { force: true });
    assert.deepEqual(await page.locator(".found .name").allTextContents(), LABELS);
    await assertApart(page, ".head");
  }));

for (const problem of [
  "1",
  "10",
  "150",
  "1e18",
  "10 --cost 0",
  "1e18 --cost x^2 --method midpoint",
  LABELLED,
]) {
  test(`nothing sticks out of a phone: ${problem}`, () =>
    withReport(
      problem,
      async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
        assert.doesNotMatch(await page.innerText("body"), /NaN|undefined|Infinity/);
      },
      360,
    ));
}
