// A set-up in a page's address, as docs/live.md describes. Only numbers and known words come out.
import { handleCount, MOST_POINTS, snapped } from "./scene.js";
import { figures } from "./words.js";

/** @import { Control, Figure, SetUp } from "../figure.js" */

const VERSION = "1";

/** @param {string} name @param {Figure} figure @param {SetUp} setUp */
export function toQuery(name, figure, { rows, settings }) {
  const query = new URLSearchParams({ live: name, v: VERSION });
  for (const control of figure.controls) query.set(control.name, String(settings[control.name]));
  for (const [at, column] of figure.columns.split(" ").entries())
    query.set(column, rows.map((row) => row[at]).join("_"));
  query.set("n", String(rows.length)); // last, so that a link that was cut short is noticed
  return query.toString();
}

/**
 * What the address leaves out is taken from `start`.
 * @param {URLSearchParams} query @param {Figure} figure @param {SetUp} start @returns {SetUp}
 * @throws {RangeError} whose message is for the reader, and quotes nothing from the address
 */
export function fromQuery(query, figure, start) {
  if ((query.get("v") ?? VERSION) !== VERSION) throw new RangeError("it is for another edition of the book");
  const settings = { ...start.settings };
  for (const control of figure.controls) {
    const text = query.get(control.name);
    if (text !== null) settings[control.name] = setting(control, text);
  }
  const hasRows = figure.columns.split(" ").some((column) => query.has(column));
  return { settings, rows: hasRows ? rowsIn(query, figure) : start.rows };
}

/** NaN for a blank, which Number would read as 0. @param {string} text */
const number = (text) => (text.trim() ? Number(text) : Number.NaN);

/** @param {Control} control @param {string} text */
function setting(control, text) {
  /** @param {string} what */
  const refusal = (what) => new RangeError(`${control.name} must be ${what}`);
  if (control.kind === "choice") {
    const option = control.options.find((known) => known.toLowerCase() === text.toLowerCase());
    if (option) return option;
    throw refusal(`one of ${control.options.join(", ")}`);
  }
  const value = number(text);
  if (control.kind === "steps") {
    if (value >= 0 && value === Math.floor(value)) return value;
    throw refusal("a whole number from 0 up, or Infinity");
  }
  const finite = control.stops.filter(Number.isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  if (control.stops.includes(value) || (low <= value && value <= high)) return value;
  const beyond = control.stops.includes(Infinity) ? ", or Infinity" : "";
  throw refusal(`a number from ${figures(low)} to ${figures(high)}${beyond}`);
}

/** @param {URLSearchParams} query @param {Figure} figure */
function rowsIn(query, figure) {
  const texts = figure.columns.split(" ").map((column) => query.get(column));
  const [across, up, labels] = texts.map((text) => (text ? text.split("_").map(number) : []));
  const n = number(query.get("n") ?? "");
  if ([across, up, labels ?? up].some((column) => column.length !== n) || n < handleCount(figure))
    throw new RangeError("some of its points are missing. Perhaps it was cut short");
  if (n > MOST_POINTS + handleCount(figure)) throw new RangeError(`it has more than ${MOST_POINTS} points`);
  /** @param {number[]} column @param {number[]} limits */
  const inView = (column, [low, high]) => column.every((value) => low <= value && value <= high);
  if (!inView(across, figure.view.x) || !inView(up, figure.view.y))
    throw new RangeError("a coordinate is not a number within the picture");
  if (labels?.some((label) => Math.abs(label) !== 1)) throw new RangeError("a class is neither −1 nor 1");
  return across.map((_, i) => snapped(figure, [across[i], up[i], ...(labels ? [labels[i]] : [])]));
}
