// The marks of kernel_lib.plots, so that a class, a support vector or a margin looks as on every page.
import { contours } from "d3-contour";
import { scaleLinear } from "d3-scale";
import { Axes } from "./axes.js";
import { BLUE, GREY, INK, ORANGE, SEQUENTIAL } from "./palette.js";
import { figures } from "./words.js";

/** @import { Look } from "./axes.js" */
/** @typedef {(z: number[]) => number} Field */

const [COLUMNS, ROWS, SAMPLES, BANDS] = [64, 48, 200, 9];
const PHONE = matchMedia("(max-width: 540px)");
const MARKERS = {
  circle: "M4.5,0a4.5,4.5 0 1 0-9,0a4.5,4.5 0 1 0 9,0",
  dot: "M2.5,0a2.5,2.5 0 1 0-5,0a2.5,2.5 0 1 0 5,0",
  triangle: "M0,-6.5L5.8,4H-5.8Z",
  cross: "M0,-3.5l4,-4l3.5,3.5l-4,4l4,4l-3.5,3.5l-4,-4l-4,4l-3.5,-3.5l4,-4l-4,-4l3.5,-3.5Z",
  ring: "M8.5,0a8.5,8.5 0 1 0-17,0a8.5,8.5 0 1 0 17,0",
  corners: "M-13,-7v-6h6M7,-13h6v6M13,7v6h-6M-7,13h-6v-6",
};

/** @param {string[]} colours for the shares 0, ½ and 1 */
const ramp = (colours) => scaleLinear([0, 0.5, 1], colours).clamp(true);

/** Each band's lower level, and its colour. The first has no floor. @param {number} low @param {number} high @param {string[]} colours */
const bands = (low, high, colours) =>
  Array.from({ length: BANDS }, (_, band) => ({
    level: band ? low + ((high - low) * band) / BANDS : -1e9,
    fill: ramp(colours)((band + 0.5) / BANDS),
  }));

export class Plot extends Axes {
  /** @param {keyof typeof MARKERS} marker @param {number[][]} points @param {Look} look */
  mark(marker, points, look) {
    const [path, size] = [new Path2D(MARKERS[marker]), PHONE.matches ? 0.75 : 1];
    for (const [across, up] of points) {
      this.pen.save();
      this.pen.translate(this.x(across), this.y(up));
      this.pen.scale(size, size);
      this.paint(path, { width: 1, ...look });
      this.pen.restore();
    }
  }

  /** Blue circles for the class −1, orange triangles for +1, and grey for none. @param {number[][]} points @param {number[]} classes */
  points(points, classes = []) {
    for (const [i, point] of points.entries()) {
      const fill = classes[i] > 0 ? ORANGE : classes[i] < 0 ? BLUE : GREY;
      this.mark(classes[i] > 0 ? "triangle" : "circle", [point], { fill, colour: "white", width: 0.6 });
    }
  }

  /** @param {number[][]} points @param {string} [fill] */
  supportVectors(points, fill) {
    this.mark("ring", points, { colour: INK, width: 1.2, fill });
  }

  /** @param {number[]} point */
  chosen(point) {
    this.mark("corners", [point], { colour: INK, width: 1.5 });
  }

  /** Small text above points, but for any that would cover an earlier one. @param {[string, number[]][]} labels */
  labels(labels) {
    /** @type {number[][]} */
    const taken = [];
    for (const [text, [across, up]] of labels) {
      const [left, top, half] = [this.x(across), this.y(up) - 17, 3 * text.length + 2];
      if (taken.some(([x, y, other]) => Math.abs(x - left) < half + other && Math.abs(y - top) < 12)) continue;
      taken.push([left, top, half]);
      this.paint(new Path2D(`M${left - half},${top - 7}h${2 * half}v12H${left - half}Z`), {
        fill: "white",
        opacity: 0.7,
      });
      this.write(text, left, top, "center", 11);
    }
  }

  /** The points (x, f(x)) across the view. @param {Field} f */
  graph(f) {
    const at = scaleLinear([0, SAMPLES], this.x.domain());
    return Array.from({ length: SAMPLES + 1 }, (_, i) => [at(i), f([at(i)])]);
  }

  /** A curve, in a band that reaches this far to each side. @param {Field} f @param {Field} reach @param {Look} edges */
  band(f, reach, edges = {}) {
    const [middle, half] = [this.graph(f), this.graph(reach)];
    const [lower, upper] = [-1, 1].map((side) => middle.map(([x, y], i) => [x, y + side * half[i][1]]));
    this.line([...lower, ...upper.reverse()], { fill: BLUE, opacity: 0.16 });
    this.lines([lower, upper], edges);
    this.line(middle, { colour: BLUE, width: 2.4 });
  }

  /** Find f on a grid over the view, ready to be shaded and contoured. @param {Field} f */
  field(f) {
    // d3 puts value i at i + ½, and closes each contour round the grid. So the grid overhangs the view.
    const across = scaleLinear([1.5, COLUMNS - 1.5], this.x.domain());
    const up = scaleLinear([1.5, ROWS - 1.5], this.y.domain());
    const values = Array.from({ length: COLUMNS * ROWS }, (_, i) =>
      f([across((i % COLUMNS) + 0.5), up(Math.floor(i / COLUMNS) + 0.5)]),
    );
    /** The outlines of where f is at least this. @param {number} level */
    const above = (level) =>
      contours()
        .size([COLUMNS, ROWS])
        .contour(values, level)
        .coordinates.flat()
        .map((ring) => ring.map(([i, j]) => [across(i), up(j)]));
    return {
      least: Math.min(...values),
      greatest: Math.max(...values),
      /** @param {number} level @param {Look} look */
      contour: (level, look) => this.lines(above(level), look),
      /** @param {number} low @param {number} high @param {string[]} colours @param {Look} edges */
      shade: (low, high, colours, edges = {}) => {
        for (const { level, fill } of bands(low, high, colours)) this.lines(above(level), { ...edges, fill });
      },
    };
  }

  /** Shade the view by height, as a key to the shading of a field. @param {number} low @param {number} high @param {string[]} colours */
  key(low, high, colours) {
    for (const { level, fill } of bands(low, high, colours)) this.box(this.x.domain(), [level, 2 * high], { fill });
  }

  /** A table with entry (i, j) at (j + 1, i + 1), from white at 0 to green at the largest. @param {number[][]} K */
  matrix(K) {
    const [colour, top] = [ramp(SEQUENTIAL), Math.max(...K.flat()) || 1];
    const shades = Array.from({ length: 33 }, (_, step) => colour(step / 32));
    const cell = this.x(1) - this.x(0);
    for (const [i, row] of K.entries()) {
      if (cell >= 9) this.write(`${i + 1}`, this.x(0.3), this.y(i + 1), "right", 9);
      for (const [j, value] of row.entries()) {
        const [left, up] = [this.x(j + 0.5), this.y(i + 0.5)];
        this.pen.fillStyle = shades[Math.round(32 * Math.sqrt(Math.max(value, 0) / top))];
        this.pen.fillRect(left, up, cell + 0.5, cell + 0.5);
        if (cell >= 13) this.write(figures(Math.round(value)), left + cell / 2, up + cell / 2, "center", cell / 2.1);
      }
    }
  }
}
