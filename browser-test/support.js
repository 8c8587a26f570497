// Runs the binary, and opens what it writes in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "costsect-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const LABELS = [
  "</script><script>throw 1</script>",
  "</svg>",
  'a "b" & c',
  "<img src=x onerror=throw(1)><!--",
  "日本語のとても長いテストの名前をここに書きます",
  "tests/integration/parser.rs::rejects_an_unterminated_string_literal",
  "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
  "שלום עולם",
];
const rows = LABELS.map((label, row) => `"${label.replaceAll('"', '""')}",${(row * 37) % 11}m 5s`);
writeFileSync(join(folder, "labels.csv"), ["label,cost", ...rows].join("\n"));
export const LABELLED = "--costs labels.csv --feedback pass-fail";

/** The standard output of a command, whose arguments hold no spaces. @param {string} line */
export function costsect(line, input = "") {
  const options = { cwd: folder, input, maxBuffer: 1 << 24 };
  return execFileSync(process.env.COSTSECT ?? "costsect", line.split(" "), options).toString();
}

/** Opens a file, and fails on any console error or request for another.
 * @param {string} name @param {(page: Page) => Promise<void>} look */
async function visit(name, look, width = 1200) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const address = pathToFileURL(join(folder, name)).href;
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address);
  assert.deepEqual(faults, []);
  await look(page);
  assert.deepEqual(faults, []);
  await page.close();
}

/** @param {string} problem @param {(page: Page) => Promise<void>} look @param {number} [width] */
export async function withReport(problem, look, width) {
  costsect(`report ${problem} -o report.html`);
  await visit("report.html", look, width);
}

/** @param {string} problem @param {(page: Page) => Promise<void>} look */
export async function withDrawing(problem, look) {
  writeFileSync(join(folder, "tree.svg"), costsect(`tree ${problem} --format svg`));
  await visit("tree.svg", look);
}

/** @param {Page} page @param {string} selector */
export async function assertApart(page, selector) {
  const boxes = await page.$$eval(selector, (all) =>
    all.map((one) => one.getBoundingClientRect().toJSON()),
  );
  const shown = boxes.filter(({ width }) => width > 0);
  assert.ok(shown.length > 1);
  for (const [index, a] of shown.entries()) {
    const other = shown
      .slice(0, index)
      .find((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    assert.equal(other, undefined);
  }
}
