// Starts the file that `costsect report` writes.

import { find } from "./dom.js";
import { startFigures, startPage } from "./page.js";

/** @type {Reply} */
const embedded = JSON.parse(find("#data").textContent ?? "");
startPage(embedded, location.pathname);
startFigures(embedded.figures);
