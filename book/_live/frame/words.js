// Numbers and results, as a sentence gives them.

const DIGITS = new Intl.NumberFormat("en", { maximumFractionDigits: 9 });

/** To three figures, or to the nearest whole number. @param {number} value */
export function figures(value) {
  if (value === Infinity) return "∞";
  const rounded = Math.abs(value) < 100 ? Number(value.toPrecision(3)) : Math.round(value);
  return Math.abs(value) < 1e-9 ? "0" : DIGITS.format(rounded).replace("-", "−");
}

/** @param {number[]} point */
export const inBrackets = (point) => `(${point.map((value) => figures(Number(value.toFixed(3)))).join(", ")})`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

/** Whether the solver has finished. @param {{J: number, W: number, closed: boolean}} solution */
export const gap = ({ J, W, closed }) =>
  closed
    ? `✓ Solved: the duality gap has closed, at J = W = ${figures(W)}.`
    : `The solver stopped with the duality gap still open (J = ${figures(J)}, W = ${figures(W)}), ` +
      "so nothing is drawn. Lower C, or move a point.";
