// Keeps the game in the browser's tab, so that a reload does not lose it.

import { data } from "./data.js";
import { Match } from "./match.js";

function storageKey() {
  return [location.pathname + location.search, data.whole.from, data.whole.to, data.cost].join(" ");
}

/** @param {Match} match */
export function saveMatch({ secret, rounds }) {
  try {
    const probes = rounds.map((round) => round.probe);
    sessionStorage.setItem(storageKey(), JSON.stringify({ secret, probes }));
  } catch {
    // Storage may be full or forbidden, and the game goes on without it.
  }
}

/** @returns {{secret: Position | null, probes: Position[]} | null} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? "null");
  } catch {
    return null;
  }
}

/** The game that was being played on this problem, if it can be played again. */
export async function savedMatch() {
  const saved = stored();
  if (saved === null) return undefined;
  const match = new Match(saved.secret);
  for (const probe of saved.probes) {
    if (!(await match.play(probe))) return undefined;
  }
  return match;
}
