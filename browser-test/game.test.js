import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BOTH,
  costsect,
  EVERYWHERE,
  LABELLED,
  press,
  settled,
  type,
  withReport,
  withServer,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const ADVERSARY = "[value=adversary]";

/** Runs in the page, which is quicker than pressing each button from outside. */
async function takeHints() {
  while (!document.querySelector(".tile.found")) {
    for (const button of ["#hint", "#ask"]) {
      /** @type {HTMLElement} */ (document.querySelector(button)).click();
      while (document.querySelector("#game[aria-busy=true]"))
        await new Promise((go) => setTimeout(go));
      if (document.querySelector(".refused")) throw new Error("a hint was refused");
    }
  }
}

/** Takes every hint, none of which may be a mistake. @param {Page} page */
async function followHints(page) {
  await page.evaluate(takeHints);
  assert.equal(await page.locator(".mistake").count(), 0);
}

/** @param {Page} page */
const paid = async (page) => (await page.innerText("#paid")).replaceAll(",", "");

for (const [command, open] of BOTH) {
  for (const problem of [
    "10",
    "200",
    "1000",
    "1e18",
    "1e9 --pay-hit",
    "1e9 --feedback pass-fail",
    "1 --pay-hit",
    "20 --cost 0.1*x",
    "20 --cost x/3",
    "12 --feedback pass-fail --pass-cost 10m --fail-cost 90s",
    "101 --feedback pass-fail --cost 1 --max-failures 2",
    "900 --feedback pass-fail --max-failures 3",
    LABELLED,
  ]) {
    test(`hints pay the adversary exactly what solve promises: ${command} ${problem}`, () =>
      open(problem, async (page) => {
        await press(page, ADVERSARY);
        await followHints(page);
        const promised = costsect(`solve ${problem}`).match(/costs (.*) at worst/)?.[1];
        assert.equal(await paid(page), promised);
        assert.match(await page.innerText("#commentary"), /pays the same against the adversary/);
      }));
  }

  for (const problem of [
    "30 --objective expected --weight x^2",
    "1e9 --cost 1 --objective expected",
  ]) {
    test(`a random secret is found: ${command} ${problem}`, () =>
      open(problem, async (page) => {
        await followHints(page);
        assert.match(await page.innerText("#commentary"), /pays the same for this secret/);
      }));
  }

  for (const problem of ["16", "16 --feedback pass-fail", "16 --cost (x-6)^2 --pay-hit"]) {
    test(`the adversary answers poor guesses as it does in a terminal: ${command} ${problem}`, () =>
      open(problem, async (page) => {
        await press(page, ADVERSARY);
        const guesses = [];
        while (!(await page.isVisible(".tile.found"))) {
          const open = await page.locator(".tile:enabled b").allInnerTexts();
          guesses.push(open[Math.floor(open.length / 3)]);
          await type(page, guesses[guesses.length - 1]);
        }
        const terminal = costsect(`play ${problem} --adversary`, `${guesses.join("\n")}\n`);
        const verdicts = /(Higher|Lower) than \d+|\d+ (passes|fails)/g;
        const rounds = await page.innerText("#rounds");
        assert.deepEqual(rounds.match(verdicts), terminal.match(verdicts));
        assert.equal(await paid(page), [...terminal.matchAll(/which makes (\d+)/g)].at(-1)?.[1]);
      }));
  }

  test(`a cost that is only a bound is never passed, and is not called exact: ${command}`, () =>
    open("1e9 --cost x^2", async (page) => {
      assert.match(await page.innerText("header"), /approximate, and within [\d.]+% of the best/);
      await press(page, ADVERSARY);
      const opening = await page.innerText("#commentary");
      const [, bound] = opening.match(/pays up to ([\d,]+) at worst.*looks costlier/) ?? [];
      await followHints(page);
      assert.ok(BigInt(await paid(page)) <= BigInt(bound.replaceAll(",", "")));
    }));
}

for (const [where, open] of EVERYWHERE) {
  test(`the adversary goes where the money is, however few candidates are there: ${where}`, () =>
    open("300 --cost if(x<=6,500,1)", async (page) => {
      assert.match(await page.innerText("h1"), /at most 1,001\.$/);
      await press(page, ADVERSARY);
      await followHints(page);
      assert.equal(await paid(page), "1001");
    }));

  test(`the rounds mark a mistake, and a reload keeps them: ${where}`, () =>
    open("10", async (page) => {
      await press(page, ADVERSARY);
      await type(page, 5);
      assert.match(await page.innerText("#commentary"), /A mistake: it adds 5 at worst/);
      await type(page, 7);
      assert.doesNotMatch(await page.innerText("#commentary"), /mistake/);
      await page.reload();
      await settled(page);
      await type(page, 9);
      assert.deepEqual(await page.locator("#rounds li").allInnerTexts(), [
        "Higher than 5 pay 5 A mistake: it adds 5 at worst. A better guess was 7.",
        "Higher than 7 pay 7",
        "Higher than 9 pay 9",
      ]);
      assert.match(await page.innerText("#commentary"), /you paid 21.*only 16 against/);
      await press(page, "#undo");
      assert.equal(await paid(page), "12");
    }));

  test(`a loss that rounding would hide is given as a difference: ${where}`, () =>
    open("--costs suite.csv", async (page) => {
      await press(page, ADVERSARY);
      await type(page, 2);
      await page.evaluate(takeHints);
      const ending = await page.innerText("#commentary");
      // The form holds the prices as they were rounded, and sums of those are written in full.
      const inFull = /you paid 41\.0003\d+s. Perfect play pays only 41\.0002\d+s against/;
      const rounded = /you paid 41s. Perfect play pays 0\.000\d+s less against/;
      assert.match(ending, where.startsWith("serve") ? inFull : rounded);
    }));

  test(`a plan for the average is not called perfect against the adversary: ${where}`, () =>
    open("10 --objective expected", async (page) => {
      await press(page, ADVERSARY);
      assert.match(await page.innerText("#commentary"), /This plan is for the average/);
      await type(page, 7, 9);
      assert.match(await page.innerText("#commentary"), /paid 16. The plan .* for the average/);
    }));

  test(`the last failure has to settle the search: ${where}`, () =>
    open("20 --feedback pass-fail --cost 1 --max-failures 2", async (page) => {
      await press(page, ADVERSARY);
      await type(page, 15, 7);
      assert.match(await page.innerText("#commentary"), /Only one more probe may fail.*Probe 1\./);
      assert.equal(await page.locator(".tile:enabled").count(), 1);
    }));
}

test("a file takes the plan's opening, and names the command that takes any guess", () =>
  withReport("1000 --cost 2*x", async (page) => {
    await type(page, 500);
    assert.match(await page.innerText("#commentary"), /only the plan’s guess/);
    assert.equal(await page.innerText("#game .command"), "costsect serve 1000 --cost '2*x'");
    await type(page, 873);
    assert.equal(await paid(page), "1746");
    await press(page, "#skip");
    assert.ok((await page.locator(".tile:enabled").count()) >= 20);
  }));

test("a server plays any guess of a huge game, as a terminal does", () =>
  withServer("1e18", async (page) => {
    await press(page, ADVERSARY);
    await type(page, "5e17", "900,000,000,000,000,001");
    const rounds = (await page.innerText("#rounds")).replaceAll(",", "");
    assert.match(rounds, /^Higher than 500000000000000000 .*mistake.*\n.* 900000000000000001 /);
    assert.equal(await paid(page), "1400000000000000001");
  }));
