// How long `costsect serve` takes to answer a change of n: from the keystroke to the frame that has
// the result, the game and the tree. It is a benchmark, so `run` leaves it out.
// docs/internals/page.md has its command.

import assert from "node:assert/strict";
import { test } from "node:test";
import { costsect, settled, withServer } from "./support.js";

const ROUNDS = 9;
const SIZES = [1, 2, 3, 4, 6, 9, 12, 15, 18].map((power) => 10n ** BigInt(power)).concat(200n);

/** Runs in the page. @param {string} range */
async function millisecondsToShow(range) {
  const field = /** @type {HTMLInputElement} */ (document.querySelector("[name=range]"));
  const [started, before] = [performance.now(), document.querySelector("h1")];
  const isShown = () => ["#tiles .tile", "#root .card"].every((it) => document.querySelector(it));
  field.value = range;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  while (before?.isConnected || !isShown()) await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - started;
}

test("the time to answer a change", () =>
  withServer("77", async (page) => {
    for (const size of SIZES) {
      /** @type {number[]} */
      const times = [];
      // Each round has an n of its own, so that no worker holds its plan.
      for (let n = size; times.length < ROUNDS; n--) {
        times.push(await page.evaluate(millisecondsToShow, `${n}`));
        const [, cost] = costsect(`solve ${n}`).match(/costs (\d+)/) ?? [];
        assert.ok((await page.innerText("h1")).replaceAll(",", "").endsWith(` ${cost}.`));
        await settled(page);
      }
      const [median, most] = [ROUNDS >> 1, ROUNDS - 1].map(
        (rank) => times.sort((a, b) => a - b)[rank],
      );
      console.log(`n = ${size}: median ${median.toFixed(0)} ms, slowest ${most.toFixed(0)} ms`);
    }
  }));
