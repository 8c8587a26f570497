import assert from "node:assert/strict";
import { test } from "node:test";
import { press, settled, type, WIDTHS, withServer } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** Each price takes hundreds of powers. They rise and fall, so all must be worked out. */
const ENDLESS = Array(30)
  .fill(`(x%7+${Array(30).fill("x^0.5").join("+")})`)
  .join("+");

/** @param {Page} page @param {string} words */
async function headline(page, words) {
  await page.locator("h1", { hasText: words }).waitFor();
  await settled(page);
}

for (const width of WIDTHS) {
  /** @param {string} problem @param {Parameters<typeof withServer>[1]} look */
  const open = (problem, look) => withServer(problem, look, width);

  test(`the form changes the problem, and the address keeps it for Back and reload: ${width} px`, () =>
    open("", async (page) => {
      await headline(page, "from 1 to 10 costs at most 16.");
      await page.fill("[name=range]", "100");
      await headline(page, "at most 400.");
      await press(page, "[value=adversary]");
      await type(page, 50);
      await page.fill("[name=cost]", "1");
      await headline(page, "at most 6.");
      await page.selectOption("[name=feedback]", "pass-fail");
      await headline(page, "the first failure among 100 candidates costs at most 7.");
      assert.equal(new URL(page.url()).search, "?range=100&cost=1&feedback=pass-fail");
      await page.reload();
      await headline(page, "at most 7.");
      await page.goBack();
      await page.goBack();
      await headline(page, "at most 400.");
      assert.equal(await page.inputValue("[name=cost]"), "");
      assert.equal(await page.innerText("#paid"), "50");
    }));

  test(`a cap on failures is set in the form: ${width} px`, () =>
    open("101 --cost 1 --feedback pass-fail", async (page) => {
      await page.fill("[name=max-failures]", "2");
      await headline(page, "with no more than 2 failing probes, costs at most 14.");
      await page.selectOption("[name=feedback]", "higher-lower");
      await headline(page, "from 1 to 101 costs at most 6.");
    }));

  test(`a pasted table is solved, and kept by a reload: ${width} px`, () =>
    open("", async (page) => {
      await page.selectOption("[name=source]", "table");
      await page.fill("[name=table]", "build\ttime\n<b>a</b>\t4m\nb\t30s\nc\t12m");
      await headline(page, "among 3 candidates costs at most 30s.");
      await page.reload();
      await headline(page, "at most 30s.");
      assert.deepEqual(await page.locator(".tile bdi").allInnerTexts(), ["<b>a</b>", "b", "c"]);
    }));

  test(`a table with several columns of numbers offers a choice of them: ${width} px`, () =>
    open("", async (page) => {
      await page.selectOption("[name=source]", "table");
      await page.fill("[name=table]", "name,unit,lint,docs\na,3,7,4\nb,1,8,6\nc,2.5,9,5");
      const offers = page.locator("#table-mistake button");
      await offers.first().waitFor();
      assert.equal(await offers.count(), 3);
      assert.doesNotMatch(await page.innerText("#problem"), /--[a-z]/);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      await offers.filter({ hasText: "lint" }).click();
      await headline(page, "among 3 candidates costs at most 8.");
      await page.reload();
      await headline(page, "at most 8.");
      assert.ok(await page.isVisible("[name=cost-column]"));
    }));

  test(`a mistake is explained beside its field: ${width} px`, () =>
    open("", async (page) => {
      await page.click("#more summary");
      for (const [name, wrong, right, cause] of [
        ["range", "ten", "10", "ten"],
        ["cost", "x+", "x", "a value is missing"],
        ["cost", "5-x", "x", "below zero"],
        ["weight", "0", "1", "every weight is zero"],
      ]) {
        await page.fill(`[name=${name}]`, wrong);
        await page.locator(`[aria-invalid] + #${name}-mistake`, { hasText: cause }).waitFor();
        await page.fill(`[name=${name}]`, right);
        await page.locator(`#${name}-mistake:empty`).waitFor({ state: "attached" });
      }
    }));

  test(`slow work shows progress, and can be stopped or overtaken: ${width} px`, () =>
    open("", async (page) => {
      await page.fill("[name=cost]", ENDLESS);
      await page.fill("[name=range]", "16000000");
      await page.locator("#status", { hasText: "Working out the prices" }).waitFor();
      await page.click("#stop");
      assert.match(await page.innerText("#status"), /^Stopped/);
      await page.click("#retry");
      await page.locator("#status progress").waitFor();
      await page.fill("[name=cost]", "1");
      await headline(page, "16,000,000 costs at most 23.");
    }));

  test(`a reload keeps what was typed, while it is solved or is a mistake: ${width} px`, () =>
    open("", async (page) => {
      const typed = () =>
        Promise.all(["range", "cost"].map((it) => page.inputValue(`[name=${it}]`)));
      for (const fields of [
        ["16000000", ENDLESS],
        ["90", "x+"],
        ["", ""],
      ]) {
        await page.fill("[name=cost]", fields[1]);
        await page.fill("[name=range]", fields[0]);
        await page.reload();
        assert.deepEqual(await typed(), fields);
      }
      await page.locator("#range-mistake", { hasText: "give a number" }).waitFor();
    }));

  test(`a reload keeps a table that is wrong or hidden: ${width} px`, () =>
    open("", async (page) => {
      const table = "label,cost\na,1\nb,much";
      await page.selectOption("[name=source]", "table");
      await page.fill("[name=table]", table);
      await page.reload();
      await page.locator("#table-mistake", { hasText: "much" }).waitFor();
      await page.selectOption("[name=source]", "range");
      await page.reload();
      assert.equal(await page.inputValue("[name=table]"), table);
    }));

  test(`the opponent stays when the problem changes: ${width} px`, () =>
    open("", async (page) => {
      await press(page, "[value=adversary]");
      await page.fill("[name=range]", "100");
      await headline(page, "at most 400.");
      assert.match(await page.innerText("#commentary"), /The adversary has no secret/);
      await press(page, "[value=secret]");
      await page.goBack();
      await headline(page, "at most 16.");
      assert.ok(await page.isChecked("[value=secret]"));
    }));

  test(`a game goes on after the server is started again: ${width} px`, () =>
    open("1000", async (page, whileStopped) => {
      await press(page, "[value=adversary]");
      for (const [guess, resume, paid] of [
        ["500", "#ask", "500"],
        ["700", "#retry", "1,200"],
      ]) {
        await whileStopped(async () => {
          await type(page, guess);
          assert.match(await page.innerText("#status"), /The server does not answer/);
          assert.equal(await page.inputValue("#guess"), guess);
        });
        await press(page, resume);
        assert.equal(await page.innerText("#paid"), paid);
        assert.equal(await page.inputValue("#guess"), "");
        assert.ok(await page.isHidden("#status"));
      }
    }));

  test(`the tree goes as deep as the plan does, off the thick line too: ${width} px`, () =>
    open("1e12", async (page) => {
      while ((await page.locator("#root li li button").count()) > 0) {
        await page.locator("#root li li button").last().click();
        await settled(page);
      }
      assert.ok((await page.locator("#trail li").count()) > 20);
      assert.ok(await page.isVisible(".card.found"));
    }));
}
