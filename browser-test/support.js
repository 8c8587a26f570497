// Runs the binary, and opens what it writes in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const DESKTOP = 1200;
export const WIDTHS = [DESKTOP, 390];
/** No test depends on how long work takes. This only keeps a broken one from hanging. */
const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 300_000);
const BINARY = process.env.COSTSECT ?? "costsect";
const folder = mkdtempSync(join(tmpdir(), "costsect-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  timeout: TIMEOUT_MS,
  args: ["--disable-gpu", "--disable-quic", "--disable-component-update"],
});
/** A new tab costs more than most tests do, so they share one. */
const page = await browser.newPage();
page.setDefaultTimeout(TIMEOUT_MS);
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
writeFileSync(join(folder, "labels.txt"), LABELS.join("\n"));
export const LABELLED = "--costs labels.csv --feedback pass-fail";

/** Long names that share their start, as those of a test suite do. */
export const TESTS = ["fast", "slow", "empty"].flatMap((kind) =>
  ["reads", "writes"].map(
    (verb) =>
      `project/apply/activity/tests/test_${kind}.py::${"Suite".repeat(20)}::test_${verb}_${kind}`,
  ),
);
writeFileSync(join(folder, "tests.csv"), `test,seconds\n${TESTS.join(",2\n")},2`);
writeFileSync(join(folder, "sizes.csv"), "label,cost\n2,1\n3,1\n4,9\n5,1\n6,1\n7,1");

writeFileSync(join(folder, "twins.csv"), "label,cost\n5,9\n5,1\n5,9\n6,1");
const VERSIONS = ["1", "2-beta", "2", "3-beta", "3", "4-beta", "4"];
writeFileSync(join(folder, "versions.csv"), `label,cost\n${VERSIONS.join(",1\n")},1`);

/** A suite of 60 tests with long names, whose times differ in the fourth digit and beyond. */
const suite = Array.from({ length: 60 }, (_, row) => {
  const name = `test_${["creating", "editing", "deleting"][row % 3]}_needs_permission_case_${row}`;
  const seconds = row === 30 || row === 31 ? 41 : Math.sqrt(2 + ((row * 37) % 11)) / 2e4;
  return `project/apply/tests/test_views_${Math.floor(row / 20)}.py::TestViews::${name},${seconds}`;
});
writeFileSync(join(folder, "suite.csv"), ["test,seconds", ...suite].join("\n"));

/** The standard output of a command, whose arguments hold no spaces. @param {string} line */
export function costsect(line, input = "") {
  const options = { cwd: folder, input, maxBuffer: 1 << 24 };
  return execFileSync(BINARY, line.split(" "), { ...options, stdio: "pipe" }).toString();
}

/** Waits until the page has done all that it was asked to. @param {Page} page */
export async function settled(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true], .stale"));
}

/** Opens an address, and fails on any console error or request to another place.
 * @param {string} address @param {(page: Page, faults: string[]) => Promise<void>} look */
async function visit(address, look, width = DESKTOP) {
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  try {
    await page.setViewportSize({ width, height: 800 });
    await page.goto(address);
    await settled(page);
    assert.deepEqual(faults, []);
    await look(page, faults);
    assert.deepEqual(faults, []);
  } finally {
    for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
    await page.evaluate(() => sessionStorage.clear());
    await page.goto("about:blank");
  }
}

/** The file of each problem that has been written. @type {Map<string, string>} */
const reports = new Map();

/** @param {string} problem @param {(page: Page) => Promise<void>} look @param {number} [width] */
export async function withReport(problem, look, width) {
  const file = reports.get(problem) ?? `report-${reports.size}.html`;
  if (!reports.has(problem)) costsect(`report ${problem} -o ${file}`);
  reports.set(problem, file);
  await visit(pathToFileURL(join(folder, file)).href, look, width);
}

/** @param {string} problem */
async function startServer(problem, port = "0") {
  const words = `serve --port ${port} --time-limit 1h ${problem}`.trim().split(" ");
  const server = spawn(BINARY, words, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  const { value: address } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert.ok(address, "the server did not start");
  return { address, stop: () => server.kill() && exited };
}

/** Runs some steps while the server is stopped, and starts it again on the same port.
 * @typedef {(steps: () => Promise<void>) => Promise<void>} WhileStopped */

/** @param {string} problem @param {(page: Page, whileStopped: WhileStopped) => Promise<void>} look
 * @param {number} [width] */
export async function withServer(problem, look, width) {
  let server = await startServer(problem);
  /** @type {(faults: string[]) => WhileStopped} */
  const whileStopped = (faults) => async (steps) => {
    await server.stop();
    await steps();
    server = await startServer(problem, new URL(server.address).port);
    for (const fault of faults.splice(0)) assert.match(fault, /ERR_CONNECTION_REFUSED/);
  };
  try {
    await visit(server.address, (page, faults) => look(page, whileStopped(faults)), width);
  } finally {
    await server.stop();
  }
}

/** The page about a search, whose test is a line for `sh`. With a price, it learns none from the clock.
 * @param {string} flags @param {string} probe @param {(page: Page) => Promise<void>} look
 * @param {number} width */
export async function withSearch(flags, probe, look, width) {
  const journal = `${basename(mkdtempSync(join(folder, "search-")))}/journal`;
  writeFileSync(join(folder, "probe.sh"), probe);
  // A search that ends with no answer has a page too, so its exit status is of no interest.
  const words = `run ${flags} --cost 1 --journal ${journal} -- sh probe.sh`.split(" ");
  spawnSync(BINARY, words, { cwd: folder, stdio: "ignore" });
  await withReport(`--journal ${journal}`, look, width);
}

/** Whatever the file does, the server must do too. */
export const BOTH = Object.entries({ report: withReport, serve: withServer });

/** Both of those, each at both widths.
 * @type {[string, (problem: string, look: (page: Page) => Promise<void>) => Promise<void>][]} */
export const EVERYWHERE = BOTH.flatMap(([command, open]) =>
  WIDTHS.map((width) => [
    `${command} at ${width} px`,
    (problem, look) => open(problem, look, width),
  ]),
);

/** @param {string} problem @param {(page: Page) => Promise<void>} look */
export async function withDrawing(problem, look) {
  writeFileSync(join(folder, "tree.svg"), costsect(`tree ${problem} --format svg`));
  await visit(pathToFileURL(join(folder, "tree.svg")).href, look);
}

/** @param {Page} page @param {string} selector */
export async function press(page, selector) {
  await page.click(selector);
  await settled(page);
}

/** @param {Page} page @param {(string | number)[]} guesses */
export async function type(page, ...guesses) {
  for (const guess of guesses) {
    await page.fill("#guess", `${guess}`);
    await page.keyboard.press("Enter");
    await settled(page);
  }
}

/** Whether all of an element is on the screen, with nothing over it.
 * @param {Page} page @param {string} selector */
export function isInView(page, selector) {
  return page.$eval(selector, (element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect();
    const at = [top + 2, bottom - 2].map((y) => document.elementFromPoint(left + width / 2, y));
    return at.every((found) => element.contains(found));
  });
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
