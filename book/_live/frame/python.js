// The lines that rebuild a reader's figure with kernel_lib.

/** @import { Data, Figure, Settings } from "../figure.js" */

const LIBRARY = "KernelRidge Linear Polynomial RBF SVC SVR clustering geometry plots".split(" ");

/** A NumPy array, wrapped to fit the page. @param {(number | number[])[]} values */
export function array(values) {
  const items = values.map((value) => `${JSON.stringify(value).replace(",", ",\0")},`);
  const lines = items.join(" ").match(/\S.{0,72}(?= |$)/g) ?? [];
  return `np.array([\n    ${lines.join("\n    ").replaceAll("\0", " ")}\n])`;
}

/** @param {Figure} figure @param {Data & Settings} scene */
export function asPython(figure, scene) {
  const { x, y, equal } = figure.view;
  const axes = equal ? 'aspect="equal"' : 'xlabel="$x$", ylabel="$y$"';
  const code = figure.python(scene).trim();
  return [
    `# ${figure.title}. Run this in a new Jupyter notebook.`,
    "import numpy as np",
    `from kernel_lib import ${LIBRARY.filter((name) => RegExp(`\\b${name}[.(]`).test(code)).join(", ")}`,
    "",
    `X = ${array(scene.X)}`,
    ...(scene.y.length ? [`y = ${array(scene.y)}`] : []),
    `ax = plots.panel(xlim=(${x.join(", ")}), ylim=(${y.join(", ")}), ${axes})`,
    "",
    `${code}\n`,
  ].join("\n");
}
