// Adds, compares and writes amounts without rounding their whole digits.

import { data } from "./data.js";

/** @param {Amount} amount */
function parts(amount) {
  const [, mark = "", decimal = ""] = amount.match(/([~≈]?)([\d.]+)$/) ?? [];
  const [whole, fraction = ""] = decimal.split(".");
  return { mark, decimal, whole, fraction };
}

/** Whether the true cost may be lower, but is never higher. @param {Amount} amount */
export function isBound(amount) {
  return amount.startsWith("≤");
}

/** @param {Amount} amount */
export function isExact(amount) {
  return !isBound(amount) && parts(amount).mark !== "~";
}

/** The amounts as whole numbers of their smallest decimal. @param {Amount[]} amounts */
function aligned(amounts) {
  const all = amounts.map(parts);
  const decimals = Math.max(0, ...all.map(({ fraction }) => fraction.length));
  const units = all.map(({ whole, fraction }) => BigInt(whole + fraction.padEnd(decimals, "0")));
  const mark = ["~", "≈"].find((sign) => all.some((one) => one.mark === sign)) ?? "";
  return { units, decimals, mark, bound: mark !== "~" && amounts.some(isBound) ? "≤" : "" };
}

/** @param {bigint} units @param {{decimals: number, mark: string, bound: string}} form */
function fromUnits(units, { decimals, mark, bound }) {
  const digits = `${units}`.padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const fraction = `.${digits.slice(point)}`.replace(/\.?0*$/, "");
  return `${bound}${mark}${digits.slice(0, point)}${fraction}`;
}

/** @param {Amount[]} amounts */
export function sum(amounts) {
  const { units, ...form } = aligned(amounts);
  const total = units.reduce((all, unit) => all + unit, 0n);
  return fromUnits(total, form);
}

/** How much more `one` is than `other`, unless that is within the error of an estimate or of
 * an average. @param {Amount} one @param {Amount} other */
export function excess(one, other) {
  const { units, ...form } = aligned([one, other]);
  const gap = units[0] - units[1];
  const margin = form.mark === "~" ? 50n : data.isOnAverage ? 10n ** 9n : null;
  const isClear = compare(one, other) > 0 && (margin === null || gap * margin > units[0]);
  return isClear ? fromUnits(gap, form) : null;
}

/** @param {number} value @returns {Amount} */
export function approximately(value) {
  return `≈${formatted(`${value}`, { useGrouping: false, maximumSignificantDigits: 14 })}`;
}

/** -1, 0 or 1, as `one` is less than, equal to or more than `other`.
 * @param {Amount} one @param {Amount} other */
export function compare(one, other) {
  const { units, decimals, mark } = aligned([one, other]);
  const [a, b] = units;
  const gap = a > b ? a - b : b - a;
  // Thirds come rounded to six spare decimals, and their sums must still tie.
  const isRounding = gap * 10n ** 4n < 10n ** BigInt(decimals) && gap * 10n ** 8n < a;
  return mark && isRounding ? 0 : Number(a > b) - Number(a < b);
}

/** Rounded, and so only for drawing. @param {Amount} amount */
export function roughly(amount) {
  return Number(parts(amount).decimal);
}

/** @param {string} decimal @param {Intl.NumberFormatOptions} options */
function formatted(decimal, options) {
  const text = new Intl.NumberFormat("en", options).format(/** @type {`${number}`} */ (decimal));
  return text.replace("E", "e");
}

/** @param {Position} position */
export function grouped(position) {
  return position.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {string} seconds */
function duration(seconds) {
  const { whole, fraction } = parts(seconds);
  const [hours, minutes, rest] = [
    BigInt(whole) / 3600n,
    (BigInt(whole) / 60n) % 60n,
    BigInt(whole) % 60n,
  ];
  const pieces = [
    hours > 0 && `${grouped(`${hours}`)}h`,
    minutes > 0 && `${minutes}m`,
    (rest > 0 || fraction || whole === "0") && `${rest}${fraction && `.${fraction}`}s`,
  ];
  return pieces.filter(Boolean).join(" ");
}

/** The unit to write a figure in, and its size. @param {number} value @returns {[number, string]} */
export function unitFor(value) {
  if (!data.isTime) return [1, ""];
  return value < 120 ? [1, "s"] : value < 7200 ? [60, "m"] : [3600, "h"];
}

/** A few digits, for an axis or a small box. Figures that share `most` share their unit.
 * @param {number} value */
export function brief(value, digits = 3, most = value) {
  const [step, unit] = unitFor(most);
  const size = value / step;
  const notation = size >= 1e6 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  const whole = notation === "standard" ? `${Math.trunc(size)}`.length : 0;
  return (
    formatted(`${size}`, { notation, maximumSignificantDigits: Math.max(digits, whole) }) + unit
  );
}

/** Every whole digit, and the decimals worth reading. @param {Amount} amount */
export function figureOf(amount) {
  const { mark, decimal, whole } = parts(amount);
  if (mark === "~") return `about ${brief(roughly(amount))}`;
  if (mark === "") return data.isTime ? duration(decimal) : decimal.replace(whole, grouped(whole));
  const text = formatted(decimal, {
    maximumSignificantDigits: data.isTime ? 4 : 6,
    maximumFractionDigits: data.isTime ? 0 : 2,
    roundingPriority: "morePrecision",
    useGrouping: !data.isTime,
  });
  return data.isTime ? duration(text) : text;
}

/** @param {Amount} amount */
export function money(amount) {
  return (isBound(amount) ? "up to " : "") + figureOf(amount);
}

/** An amount that follows another in a sentence. Where rounding would write two different ones
 * alike, this gives their difference. @param {Amount} amount @param {Amount} other */
export function moneyBeside(amount, other, lead = "") {
  const order = compare(amount, other);
  if (order === 0 || money(amount) !== money(other)) return lead + money(amount);
  const { units, ...form } = aligned([amount, other]);
  const gap = fromUnits(BigInt(order) * (units[0] - units[1]), form);
  return `${figureOf(gap)} ${order < 0 ? "less" : "more"}`;
}

/** The amount in full if that takes at most `room` characters.
 * @param {Amount} amount @param {number} room */
export function moneyWithin(amount, room) {
  return money(amount).length <= room ? money(amount) : `≈${brief(roughly(amount))}`;
}

/** Writes the amounts of one picture alike, each in `room` characters, if they can be.
 * @param {Amount[]} amounts @param {number} room */
export function writerFor(amounts, room) {
  const most = amounts.reduce((highest, amount) => Math.max(highest, roughly(amount)), 0);
  /** @type {((amount: Amount) => string)[]} */
  const writers = [money, (amount) => `≈${brief(roughly(amount), 3, most)}`];
  return writers.find((write) => amounts.every((amount) => write(amount).length <= room));
}
