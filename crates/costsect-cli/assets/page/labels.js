// Shortens long labels, such as paths and the names of tests, to the parts that tell them apart.

const SHORT_LABEL = 20;
const LONGEST_SHOWN = 56;

/** @param {string} text @param {number} limit */
function withoutMiddle(text, limit) {
  const letters = [...text];
  if (letters.length <= limit) return text;
  const head = Math.floor(limit / 3);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - limit).join("")}`;
}

/** The end of a label, from the last `count` of its folders and scopes.
 * @param {string} label @param {number} count */
function tailOf(label, count) {
  return label
    .split(/(?<=[/\\]|::)(?=.)/)
    .slice(-count)
    .join("");
}

/** One label, in a few words. @param {string} label */
export function briefLabel(label) {
  const tail = label.length <= 2 * SHORT_LABEL ? label : tailOf(label, 1);
  return (tail === label ? "" : "…") + withoutMiddle(tail, 2 * SHORT_LABEL);
}

/** @param {string} label */
export function wordsOf(label) {
  return label.split(/(?<=[\s/\\:_.-])(?![\s/\\:_.-])/);
}

/** How many words all the lists start with, leaving each at least one. @param {string[][]} lists */
function sharedWords(lists) {
  const [model] = lists;
  return model.findIndex((word, index) =>
    lists.some((list) => list[index] !== word || index === list.length - 1),
  );
}

/** Each label without what it shares with the others. @param {string[]} labels */
export function distinguished(labels) {
  const distinct = [...new Set(labels)];
  if (distinct.every((label) => label.length <= SHORT_LABEL)) return labels;
  if (distinct.length === 1) return labels.map(briefLabel);
  const tails = distinct.map((label) => {
    const others = distinct.filter((other) => other !== label);
    for (let count = 1; label.length > 2 * SHORT_LABEL; count++) {
      const tail = tailOf(label, count);
      if (tail === label || !others.some((other) => other.endsWith(tail))) return tail;
    }
    return label;
  });
  const words = tails.map(wordsOf);
  const head = sharedWords(words);
  const foot = sharedWords(words.map((list) => list.slice(head).reverse()));
  return labels.map((label) => {
    const index = distinct.indexOf(label);
    const kept = words[index].slice(head, words[index].length - foot).join("");
    const isCut = head > 0 || tails[index] !== label;
    return `${isCut ? "…" : ""}${withoutMiddle(kept, LONGEST_SHOWN)}${foot > 0 ? "…" : ""}`;
  });
}
