// Opens each address of a live figure as the page would, but draws nothing. Functions come back as their values on Z.
import { text } from "node:stream/consumers";
import { fromQuery, toQuery } from "../../book/_live/frame/address.js";
import * as palette from "../../book/_live/frame/palette.js";
import { asPython } from "../../book/_live/frame/python.js";
import { MOST_POINTS, pointInWords, solved } from "../../book/_live/frame/scene.js";

const { name, queries, Z } = JSON.parse(await text(process.stdin));
const { default: figure } = await import(`../../book/_live/figures/${name}.js`);

// A draw is linear in its normal numbers, so giving it each unit vector in turn reveals its covariance.
function drawsByUnit({ draw }) {
  let count = 0;
  draw(() => (count++, 0));
  return Array.from({ length: count + 1 }, (_, unit) => {
    let at = 0;
    return Z.map(draw(() => Number(++at === unit)));
  });
}

function open(query) {
  let setUp;
  try {
    setUp = fromQuery(new URLSearchParams(query), figure, { rows: [], settings: {} });
  } catch (error) {
    if (error instanceof RangeError) return { refusal: error.message };
    throw error;
  }
  const { scene, words } = solved(figure, setUp);
  const values = Object.entries(scene ?? {}).map(([key, value]) => [
    key,
    key === "draw" ? drawsByUnit(scene) : typeof value === "function" ? Z.map((z) => value(z)) : value,
  ]);
  return {
    ...Object.fromEntries(values),
    rows: setUp.rows,
    query: toQuery(name, figure, setUp),
    words,
    pointWords: setUp.rows.map((_, at) => pointInWords(figure, setUp, scene, at)),
    python: scene?.X.length ? asPython(figure, scene) : null,
  };
}

const about = { figure, palette, most: MOST_POINTS };
console.log(JSON.stringify({ about, opened: queries.map(open) }, (_, value) => (value === Infinity ? "Infinity" : value)));
