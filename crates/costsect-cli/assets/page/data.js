/** The problem on show. @type {Data} */
export let data;

/** @param {Data} shown */
export function setData(shown) {
  data = shown;
}
