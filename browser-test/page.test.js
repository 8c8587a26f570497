import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertApart,
  BOTH,
  EVERYWHERE,
  LABELLED,
  LABELS,
  press,
  settled,
  withReport,
} from "./support.js";

for (const [command, open] of BOTH) {
  test(`a box comes to the top of the tree on a click, and by keyboard: ${command}`, () =>
    open("10", async (page) => {
      const names = async () => (await page.locator(".card .name").allInnerTexts()).join(" ");
      assert.equal(await names(), "7 3 1 2 5 4 6 9 8 10");
      await press(page, "#root li li .card");
      assert.equal(await names(), "3 1 2 5 4 6");
      for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
      await settled(page);
      assert.equal(await names(), "5 4 6");
      await press(page, "#up");
      assert.equal(await names(), "3 1 2 5 4 6");
      await press(page, "#trail button");
      assert.match(await names(), /^7 /);
    }));
}

for (const [where, open] of EVERYWHERE) {
  test(`a huge tree stays readable to the end of its costliest path: ${where}`, () =>
    open("1e18", async (page) => {
      const overflow = () =>
        page.$eval(
          "#tree-view",
          (it) => it.scrollWidth - it.clientWidth + it.scrollHeight - it.clientHeight,
        );
      assert.equal(await overflow(), 0);
      await press(page, "#follow");
      const prices = await page.locator("#trail .price, .costliest > .head small").allInnerTexts();
      const total = prices.reduce((sum, price) => sum + BigInt(price.replace(/\D/g, "")), 0n);
      assert.equal(total, 53960757718747709498n);
      assert.equal(await overflow(), 0);
      await assertApart(page, ".head");
    }));

  test(`a tree of long names shows several levels, and breaks no word: ${where}`, () =>
    open("--costs suite.csv", async (page) => {
      const names = await page.locator(".card .name").allInnerTexts();
      assert.ok(names.length >= 7, `${names}`);
      assert.equal(new Set(names).size, names.length);
      const lineCounts = await page.$$eval(".card .name", (all) =>
        all
          .flatMap((name) => [...name.childNodes])
          .map((word) => {
            const range = document.createRange();
            range.selectNodeContents(word);
            return range.getClientRects().length;
          }),
      );
      assert.equal(Math.max(...lineCounts), 1);
    }));

  test(`under a cap on failures, the baseline is called the egg-dropping plan: ${where}`, () =>
    open("100 --feedback pass-fail --max-failures 2", async (page) => {
      assert.doesNotMatch((await page.textContent("header")) ?? "", /midpoint search/i);
      assert.doesNotMatch((await page.textContent("main")) ?? "", /midpoint search/i);
      assert.match(await page.innerText("#scores"), /The egg-dropping plan/);
      assert.match(await page.innerText("#secret-costs .readout"), /the egg-dropping plan pays/);
      await assertApart(page, "#secret-costs text");
    }));

  test(`an axis has one unit: ${where}`, () =>
    open("12 --cost 5s*x", async (page) => {
      for (const chart of ["#first-probes", "#secret-costs"]) {
        const marks = await page.locator(`${chart} .rule + text`).allTextContents();
        assert.equal(new Set(marks.map((mark) => mark.at(-1))).size, 1, `${marks}`);
      }
    }));
}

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
    await page.press("#secret-costs .chart", "End");
    assert.match(
      await page.innerText("#secret-costs .readout"),
      /is 10, the plan pays 16, .* pays 22/,
    );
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

for (const [command, open] of BOTH) {
  test(`labels stay text: ${command}`, () =>
    open(LABELLED, async (page) => {
      const titles = await page.$$eval(".tile", (all) => all.map((it) => it.getAttribute("title")));
      for (const [row, label] of LABELS.entries()) assert.ok(titles[row]?.includes(label), label);
      assert.equal(await page.locator(".tile bdi").nth(3).innerText(), LABELS[3]);
      assert.equal(await page.locator("img").count(), 0);
      await assertApart(page, ".head");
    }));

  for (const problem of [
    "1",
    "10",
    "150",
    "1e18",
    "10 --cost 0",
    "1e9 --method midpoint",
    "1e18 --cost x^2",
    LABELLED,
  ]) {
    test(`nothing sticks out of a phone: ${command} ${problem}`, () =>
      open(
        problem,
        async (page) => {
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
          assert.doesNotMatch(await page.innerText("body"), /NaN|undefined|Infinity/);
        },
        360,
      ));
  }
}
