// What a file in figures/ gives the frame. docs/live.md says how to add one.
import type { Plot } from "./frame/plot.js";

export type Settings = Record<string, number | string>;

/** All that a reader can change. A row is a point's two coordinates, and then its class if it has one. */
export interface SetUp {
  rows: number[][];
  settings: Settings;
}

export interface Data {
  /** The rows of the data, which X and y divide between them. */
  points: number[][];
  X: number[][];
  /** Classes or targets, if the figure has a column "y". */
  y: number[];
  handles: number[][];
}

export interface View {
  x: number[];
  y: number[];
  labels: string[];
  /** A unit is as long across as up. */
  equal?: boolean;
  /** In place of round numbers up the side. */
  ticks?: [number, string][];
  title?: string;
}

export type Control = { name: string; label: string } & (
  | { kind: "slider"; stops: number[] }
  | { kind: "choice"; options: string[] }
  /** A count that goes up one at a time, or to Infinity for the end. */
  | { kind: "steps" }
);

/** `Given` holds its settings, and `Found` is what `solve` finds. */
export interface Figure<Given = Settings, Found = object> {
  title: string;
  /** "x y" for targets, "x1 x2" for points in the plane, and "x1 x2 y" for points of two classes. */
  columns: "x y" | "x1 x2" | "x1 x2 y";
  /** Names for the first rows, if they can be moved but are not data. */
  handles?: string[];
  /** The part of the plane where the points may go. */
  view: View;
  /** The steps in which a point's two coordinates move. */
  grid: number[];
  /** How many further plots stand beside it. */
  sides?: number;
  controls: Control[];
  /** Whether there is an answer even with no points. */
  allowsEmpty?: boolean;
  /** The answer, or a sentence that says why there is none. */
  solve(given: Data & Given): Found | string;
  draw(scene: Data & Given & Found & { chosen: number }, plot: Plot, ...sides: Plot[]): void;
  /** The answer in words. */
  say(scene: Data & Given & Found): string;
  sayPoint(scene: Data & Given & Found, i: number): string;
  /** Lines that find X, y and a panel `ax` defined, and end by showing the figure. */
  python(scene: Data & Given & Found): string;
}
