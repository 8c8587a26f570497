// Draws a table of sub-ranges. Shades differ in lightness, and figures are written where they fit.

import { brief, roughly, writerFor } from "./amounts.js";
import { entry, spanOf } from "./board.js";
import { clamp, svg } from "./dom.js";
import { abridged, shortener } from "./names.js";

const SHADES = 16;
const MAP_TOP = 36;
const LARGEST_CELL = 56;

export class HeatMap {
  /** @param {Table} table @param {number} width */
  constructor(table, width) {
    const count = table.positions.length;
    const short = shortener(spanOf(table, { first: 0, last: count - 1 }));
    this.table = table;
    this.names = table.positions.map((at) => (short(at).length <= 7 ? short(at) : abridged(at)));
    this.left = 14 + 7 * Math.max(3, ...this.names.map((name) => name.length));
    this.size = Math.min((width - this.left - 4) / count, LARGEST_CELL);
    this.length = this.size * count;
    this.most = Math.max(...table.costs.map((row) => Math.max(...row.map(roughly))));
  }

  /** The cell at a point, or the nearest in its row. @param {number} x @param {number} y */
  cellAt(x, y) {
    const end = this.names.length - 1;
    const first = clamp(Math.floor((y - MAP_TOP) / this.size), 0, end);
    return { first, last: clamp(Math.floor((x - this.left) / this.size), first, end) };
  }

  /** @param {Cell} cell */
  #corner({ first, last }) {
    return { x: this.left + last * this.size, y: MAP_TOP + first * this.size };
  }

  /** A frame around a cell, large enough to see. @param {Cell} cell @param {string} look */
  outline(cell, look) {
    const [{ x, y }, spare] = [this.#corner(cell), Math.max(0, 13 - this.size) / 2];
    const side = this.size + 2 * spare;
    return svg("rect", {
      class: look,
      x: x - spare,
      y: y - spare,
      width: side,
      height: side,
      rx: 2,
    });
  }

  #headings() {
    const { names, size, left } = this;
    const every = [1, 2, 4, 5, 10, 20, 50].find((step) => step * size >= left - 4) ?? 100;
    // Counting back from the last name keeps it, and gives round numbers in a round range.
    const named = names.flatMap((name, index) => {
      if ((names.length - 1 - index) % every > 0) return [];
      const { x, y } = this.#corner({ first: index, last: index });
      const centre = Math.min(x + size / 2, left + this.length + 12 - 3.5 * name.length);
      return [
        svg("text", { x: centre, y: MAP_TOP - 9, "text-anchor": "middle" }, name),
        svg("text", { x: left - 7, y: y + size / 2 + 4, "text-anchor": "end" }, name),
      ];
    });
    return [...named, svg("text", { class: "title", y: 11 }, "Cost, from row to column")];
  }

  /** The scale of shades, in the corner that no range fills. */
  #scale() {
    const [x, y] = [this.left + 6, MAP_TOP + this.length + (this.length < 250 ? 10 : -32)];
    const steps = Array.from({ length: SHADES }, (_, shade) =>
      svg("rect", {
        class: "shade",
        style: `--heat: ${shade / (SHADES - 1)}`,
        x: x + 7 * shade,
        y,
        width: 7,
        height: 10,
      }),
    );
    const most = svg(
      "text",
      { x: x + 7 * SHADES, y: y + 24, "text-anchor": "end" },
      brief(this.most),
    );
    return [...steps, svg("text", { x, y: y + 24 }, "0"), most];
  }

  /** @param {Cell[]} filled @param {Cell[]} empty */
  draw(filled, empty) {
    const { size, table } = this;
    const [gap, room] = [size > 12 ? 1 : 0, size < 18 ? 0 : Math.floor((size - 2) / 7.2)];
    /** @param {Cell} cell */
    const square = (cell) => {
      const { x, y } = this.#corner(cell);
      return `M${x + gap} ${y + gap}h${size - gap}v${size - gap}h${gap - size}z`;
    };
    /** @param {Cell} cell */
    const shadeOf = (cell) =>
      Math.round(((SHADES - 1) * roughly(entry(table.costs, cell))) / (this.most || 1));
    const shades = [...Map.groupBy(filled, shadeOf)].map(([shade, cells]) =>
      svg("path", {
        class: "shade",
        style: `--heat: ${shade / (SHADES - 1)}`,
        d: cells.map(square).join(""),
      }),
    );
    const write = room > 0 ? writerFor(table.costs.flat(), room) : undefined;
    const figures = (write ? filled : []).map((cell) => {
      const { x, y } = this.#corner(cell);
      const look = shadeOf(cell) > 0.62 * SHADES ? "figure hot" : "figure";
      return svg(
        "text",
        { class: look, x: x + size / 2, y: y + size / 2 + 4 },
        write?.(entry(table.costs, cell)) ?? "",
      );
    });
    const blanks = svg("path", { class: "blank", d: empty.map(square).join("") });
    const [width, height] = [
      this.left + this.length + 4,
      MAP_TOP + this.length + (this.length < 250 ? 40 : 6),
    ];
    return svg(
      "svg",
      { width, height },
      blanks,
      ...shades,
      ...figures,
      ...this.#headings(),
      ...this.#scale(),
    );
  }
}
