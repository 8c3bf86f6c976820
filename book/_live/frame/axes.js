// A canvas with axes, and the plainest marks in their coordinates.
import { scaleLinear } from "d3-scale";
import { element } from "./dom.js";
import { GREY, INK } from "./palette.js";
import { figures } from "./words.js";

/** @import { View } from "../figure.js" */
/** @typedef {{colour?: string, width?: number, dashes?: number[], fill?: string, opacity?: number}} Look */

export class Axes {
  canvas = element("canvas", { ariaHidden: "true" });
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  x = scaleLinear();
  y = scaleLinear();

  clear() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    // Setting the size makes the browser lay out the page again, so do it only when it has changed.
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, width, height);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.lineJoin = "round";
  }

  /** Set the coordinates and, if they have labels, draw the axes. @param {View} view */
  open({ x, y, labels, equal, ticks, title }) {
    const [left, top, right, bottom] = labels.length ? [40, title ? 22 : 10, 10, 34] : [2, 22, 2, 2];
    let [width, height] = [this.canvas.clientWidth - left - right, this.canvas.clientHeight - top - bottom];
    const centre = left + width / 2;
    const shape = Math.abs((y[1] - y[0]) / (x[1] - x[0]));
    if (equal) [width, height] = [Math.min(width, height / shape), Math.min(height, width * shape)];
    const [start, floor] = [centre - width / 2, top + height];
    this.x.domain(x).range([start, start + width]);
    this.y.domain(y).range([floor, top]);
    if (title) this.write(title, centre, 11);
    if (!labels.length) return;

    const corner = [x[0], y[0]];
    this.line([[x[0], y[1]], corner, [x[1], y[0]]], { colour: GREY, width: 1 });
    for (const at of this.x.ticks(Math.min(width / 55, 6))) this.write(figures(at), this.x(at), floor + 10);
    /** @type {[number, string][]} */
    const round = this.y.ticks(4).map((at) => [at, figures(at)]);
    for (const [at, text] of ticks ?? round) this.write(text, start - 6, this.y(at), "right");
    this.write(labels[0], centre, floor + 25);
    this.pen.save();
    this.pen.rotate(-Math.PI / 2);
    this.write(labels[1], -(top + floor) / 2, start - 34);
    this.pen.restore();
  }

  /** Text at a place in pixels. @param {string} text @param {number} left @param {number} top @param {CanvasTextAlign} align */
  write(text, left, top, align = "center", size = 12) {
    Object.assign(this.pen, { font: `${size}px sans-serif`, fillStyle: INK, textAlign: align, textBaseline: "middle" });
    this.pen.fillText(text, left, top);
  }

  /** @param {Path2D} path @param {Look} look */
  paint(path, { colour, width = 2, dashes = [], fill, opacity = 1 }) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, fillStyle: fill, lineWidth: width, globalAlpha: opacity });
    pen.setLineDash(dashes);
    if (fill) pen.fill(path, "evenodd");
    if (colour) pen.stroke(path);
    pen.globalAlpha = 1;
  }

  /** Lines, or the outlines of one shape, cut off at the edge of the view. @param {number[][][]} lines @param {Look} look */
  lines(lines, look) {
    const [[left, right], [bottom, top]] = [this.x.range(), this.y.range()];
    const [view, path] = [new Path2D(), new Path2D()];
    view.rect(left, top, right - left, bottom - top);
    for (const line of lines) {
      for (const [i, [across, up]] of line.entries()) {
        // Dashing a line that runs far out of view would take seconds.
        path[i ? "lineTo" : "moveTo"](this.x(across), Math.min(Math.max(this.y(up), -1e3), 1e3));
      }
    }
    this.pen.save();
    this.pen.clip(view);
    this.paint(path, look);
    this.pen.restore();
  }

  /** @param {number[]} across its two ends @param {number[]} up @param {Look} look */
  box([left, right], [bottom, top], look) {
    const corner = [left, bottom];
    this.line([corner, [right, bottom], [right, top], [left, top], corner], look);
  }

  /** @param {number[][]} points @param {Look} look */
  line(points, look) {
    this.lines([points], look);
  }
}
