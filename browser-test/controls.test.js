import assert from "node:assert/strict";
import { test } from "node:test";
import { EVERYWHERE, isInView, press, settled, TESTS, type } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
const places = (page) =>
  page.$$eval(".tile, #move button", (all) =>
    all.map((one) => JSON.stringify(one.getBoundingClientRect())),
  );

for (const [where, open] of EVERYWHERE) {
  test(`the first screen states the rule, and the menu covers no focus: ${where}`, () =>
    open("40 --cost 30+2*x", async (page) => {
      assert.match(await page.innerText("#rule"), /^A wrong guess x costs 30\+2\*x\. /);
      assert.ok(await isInView(page, "#rule"));
      await page.focus("#secret-costs .chart");
      while ((await page.locator("#guess:focus").count()) === 0) {
        await page.keyboard.press("Shift+Tab");
        const top = await page.$eval(":focus", (it) => it.getBoundingClientRect().top);
        assert.ok(top >= (await page.$eval("nav", (it) => it.getBoundingClientRect().bottom)));
      }
    }));

  test(`a double click is one guess, which moves nothing and is answered in view: ${where}`, () =>
    open("801..1000", async (page) => {
      await press(page, "[value=adversary]");
      const tile = page.locator(".tile").nth(190);
      await tile.evaluate((it) => it.scrollIntoView({ block: "center" }));
      const before = await places(page);
      await tile.dblclick({ delay: 60 });
      await settled(page);
      assert.equal(await page.locator("#rounds li").count(), 1);
      assert.deepEqual(await places(page), before);
      assert.ok(await isInView(page, "#commentary"));
      const sizes = await page.$$eval(".tile b, #commentary", (all) =>
        all.map((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]),
      );
      assert.deepEqual(new Set(sizes.flat()), new Set([0]));
      const heights = await page.$$eval(".tile b", (all) => all.map((it) => it.clientHeight));
      assert.equal(new Set(heights).size, 1);
    }));

  test(`a double click is one guess where the tiles change: ${where}`, () =>
    open("1e9", async (page) => {
      await page.locator(".tile").first().dblclick({ delay: 150 });
      await settled(page);
      assert.equal(await page.locator("#rounds li").count(), 1);
    }));

  test(`a double click on Undo takes back one round: ${where}`, () =>
    open("10", async (page) => {
      await press(page, "[value=adversary]");
      await type(page, 2, 4);
      await page.dblclick("#undo", { delay: 30 });
      await settled(page);
      assert.equal(await page.innerText("#paid"), "2");
    }));

  test(`a row is not taken for the label that is its number: ${where}`, () =>
    open("--costs versions.csv", async (page) => {
      await press(page, "[value=adversary]");
      await press(page, "#hint");
      await press(page, "#ask");
      assert.match(await page.innerText("#commentary"), /than row 4 \(.3-beta.\)/);
      assert.equal(await page.locator(".mistake").count(), 0);
      await type(page, 4);
      assert.match(await page.innerText("#commentary"), /than row 7 \(.4.\)/);
      await type(page, "row 5");
      assert.match(await page.innerText("#rounds li:last-child"), /than row 5/);
    }));

  test(`a hint is played, though other rows have its label: ${where}`, () =>
    open("--costs twins.csv", async (page) => {
      await press(page, "[value=adversary]");
      await type(page, 5);
      assert.match(await page.innerText("#commentary"), /Type a row, such as “row 1” or “row 2”/);
      await press(page, "#hint");
      await press(page, "#ask");
      assert.equal(await page.innerText("#paid"), "1");
    }));

  test(`the answer to a typed guess is in view in a large game: ${where}`, () =>
    open("1e18", async (page) => {
      await press(page, "#hint");
      await press(page, "#ask");
      assert.match(await page.innerText("#commentary"), /^(Higher|Lower) than/);
      assert.ok(await isInView(page, "#commentary"));
    }));

  test(`a guess that is refused costs nothing, and is told why: ${where}`, () =>
    open("10", async (page) => {
      assert.equal(await page.getAttribute("#guess", "inputmode"), "numeric");
      await press(page, "[value=adversary]");
      await type(page, "05");
      for (const [guess, cause] of Object.entries({
        abc: /is not a whole number. Type a number from 6 to 10/,
        7.5: /is not a whole number/,
        "": /^Nothing is typed/,
        3: /^3 is already ruled out/,
        11: /^11 is outside the range/,
      })) {
        await type(page, guess);
        assert.match(await page.innerText("#commentary"), cause);
      }
      assert.equal(await page.innerText("#paid"), "5");
    }));

  test(`labels that are numbers come before the rows' numbers: ${where}`, () =>
    open("--costs sizes.csv", async (page) => {
      assert.deepEqual(await page.locator(".tile b").allInnerTexts(), [..."234567"]);
      await press(page, "[value=adversary]");
      await type(page, 1);
      assert.match(await page.innerText("#commentary"), /No name fits.*from 2 to 7/);
      await type(page, 4);
      assert.match(await page.innerText("#commentary"), /than 4, which costs 9/);
    }));

  test(`long names are told apart, typed in part and copied whole: ${where}`, () =>
    open("--costs tests.csv", async (page) => {
      const shown = await page.locator(".tile bdi").allInnerTexts();
      assert.deepEqual(shown.slice(0, 3), ["…reads_fast", "…writes_fast", "…reads_slow"]);
      await press(page, "[value=adversary]");
      await type(page, "slow");
      assert.match(await page.innerText("#commentary"), /fits several names/);
      await type(page, "READS_SL");
      await page.click("#rounds button");
      assert.equal(await page.evaluate(() => `${getSelection()}`), TESTS[2]);
    }));
}
