import { startBills } from "./bills.js";
import { startFirstProbes } from "./first-probes.js";
import { startGame } from "./game.js";
import { startTable } from "./table.js";
import { startTree } from "./tree.js";

startGame();
startTree();
startFirstProbes();
startTable();
startBills();
