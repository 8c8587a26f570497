// Starts the file that `costsect report` writes.

import { find } from "./dom.js";
import { startFigures, startLesson } from "./lesson.js";

/** @type {Reply} */
const held = JSON.parse(find("#data").textContent ?? "");
startLesson(held);
startFigures(held.figures);
