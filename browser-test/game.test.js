import assert from "node:assert/strict";
import { test } from "node:test";
import { costsect, LABELLED, withReport } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page @param {string | number} guess */
async function type(page, guess) {
  await page.fill("#guess", `${guess}`);
  await page.keyboard.press("Enter");
}

/** @param {Page} page */
async function followHints(page) {
  while (!(await page.isVisible(".tile.found"))) {
    assert.doesNotMatch(await page.innerText("#commentary"), /was enough/);
    await page.click("#hint");
    await page.click(".tile.hinted");
  }
}

/** @param {Page} page */
const paid = async (page) => (await page.innerText("#paid")).replaceAll(",", "");

for (const problem of [
  "10",
  "200",
  "1000",
  "1e18",
  "1e18 --pay-hit",
  "1e18 --feedback pass-fail",
  "1 --pay-hit",
  "20 --cost 0.1*x",
  "20 --cost x/3",
  "12 --feedback pass-fail --pass-cost 10m --fail-cost 90s",
  LABELLED,
]) {
  test(`hints pay the adversary exactly what solve promises: ${problem}`, () =>
    withReport(problem, async (page) => {
      await page.check("[value=adversary]");
      await followHints(page);
      assert.equal(
        await paid(page),
        costsect(`solve ${problem}`).match(/costs (.*) at worst/)?.[1],
      );
      assert.match(await page.innerText("#commentary"), /pays the same against the adversary/);
    }));
}

for (const problem of [
  "30 --objective expected --weight x^2",
  "1e18 --cost x^2 --objective expected",
]) {
  test(`a random secret is found: ${problem}`, () =>
    withReport(problem, async (page) => {
      await followHints(page);
      assert.match(await page.innerText("#commentary"), /pays the same for this secret/);
    }));
}

for (const problem of ["16", "16 --feedback pass-fail", "16 --cost (x-6)^2 --pay-hit"]) {
  test(`the adversary answers poor guesses as it does in a terminal: ${problem}`, () =>
    withReport(problem, async (page) => {
      await page.check("[value=adversary]");
      const guesses = [];
      while (!(await page.isVisible(".tile.found"))) {
        const open = await page.locator(".tile:enabled b").allInnerTexts();
        guesses.push(open[Math.floor(open.length / 3)]);
        await type(page, guesses[guesses.length - 1]);
      }
      const terminal = costsect(`play ${problem} --adversary`, `${guesses.join("\n")}\n`);
      const verdicts = /(Higher|Lower) than \d+|\d+ (passes|fails)/g;
      assert.deepEqual((await page.innerText("#rounds")).match(verdicts), terminal.match(verdicts));
      assert.equal(await paid(page), [...terminal.matchAll(/which makes (\d+)/g)].at(-1)?.[1]);
    }));
}

test("the guesses 5, 7, 9 pay 21 for the secret 8", () =>
  withReport("10", async (page) => {
    await page.evaluate(() => Object.assign(Math, { random: () => 0.75 }));
    await page.click("#restart");
    for (const guess of [5, 7, 9]) await type(page, guess);
    assert.match(await page.innerText("#commentary"), /secret is 8, and you paid 21.*only 16/);
    await page.click("#undo");
    assert.equal(await paid(page), "12");
  }));

test("a typo or a guess that is ruled out costs nothing", () =>
  withReport("10", async (page) => {
    await page.check("[value=adversary]");
    for (const guess of [5, "ten", 3, 11, ""]) await type(page, guess);
    assert.equal(await paid(page), "5");
    assert.match(await page.innerText("#commentary"), /Choose a guess from 6 to 10/);
  }));
