// From a reader's set-up to its answer, in numbers and in words. Nothing here touches the page.
import { inBrackets } from "./words.js";

/** @import { Figure, SetUp } from "../figure.js" */

export const MOST_POINTS = 100;

/** @param {Figure} figure */
export const handleCount = (figure) => figure.handles?.length ?? 0;

/**
 * The row moved into view and rounded, so that an address and Python can give it exactly.
 * @param {Figure} figure @param {number[]} row
 */
export function snapped({ view, grid }, [across, up, ...label]) {
  /** @param {number} value @param {number[]} limits @param {number} step */
  const snap = (value, [low, high], step) =>
    Number((Math.round(Math.min(Math.max(value, low), high) / step) * step).toFixed(3));
  return [snap(across, view.x, grid[0]), snap(up, view.y, grid[1]), ...label];
}

/** @param {Figure} figure @param {SetUp} setUp */
export function solved(figure, { rows, settings }) {
  const points = rows.slice(handleCount(figure));
  const inputs = figure.columns === "x y" ? 1 : 2;
  const data = {
    points,
    X: points.map((row) => row.slice(0, inputs)),
    y: points.flatMap((row) => row.slice(inputs)),
    handles: rows.slice(0, handleCount(figure)),
  };
  const given = Object.assign(data, settings);
  const found = points.length || figure.allowsEmpty ? figure.solve(given) : "There are no points. Add some.";
  if (typeof found === "string") return { scene: null, words: found + coincidence(points) };
  const scene = Object.assign(given, found);
  return { scene, words: figure.say(scene) + coincidence(points) };
}

/** @param {number[][]} points */
function coincidence(points) {
  const places = points.map(([across, up]) => `${across} ${up}`);
  const second = places.findIndex((place, i) => places.indexOf(place) < i);
  return second < 0 ? "" : ` Points coincide at ${inBrackets(points[second].slice(0, 2))}: each one counts.`;
}

/**
 * @param {Figure} figure @param {SetUp} setUp @param {ReturnType<typeof solved>["scene"]} scene
 * @param {number} at the point's row
 */
export function pointInWords(figure, { rows }, scene, at) {
  const [across, up, label] = rows[at];
  const [i, place] = [at - handleCount(figure), inBrackets([across, up])];
  if (i < 0) return `${figure.handles?.[at]} is at ${place}.`;
  const kind = label ? `, a ${label > 0 ? "triangle" : "circle"},` : "";
  return `Point ${i + 1}${kind} at ${place}${scene ? `: ${figure.sayPoint(scene, i)}` : ""}.`;
}
