import { INK } from "../frame/palette.js";
import { counted, figures, gap } from "../frame/words.js";
import { svr } from "../maths/dual.js";
import { expansion, gaussian, gram } from "../maths/kernels.js";

const SIGMA = 0.1;

/** @typedef {{C: number, epsilon: number}} Given */

/** @param {import("../figure.js").Data & Given} given */
function solve({ X, y, C, epsilon }) {
  const k = gaussian(SIGMA);
  const solution = svr(gram(k, X), y, C, epsilon);
  return solution.closed ? { ...solution, f: expansion(k, X, solution.beta, solution.b) } : gap(solution);
}

/** @type {import("../figure.js").Figure<Given, Exclude<ReturnType<typeof solve>, string>>} */
export default {
  title: "Support vector regression",
  columns: "x y",
  view: { x: [0, 1], y: [-2.5, 2.5], labels: ["x", "y"] },
  grid: [0.001, 0.01],
  controls: [
    { kind: "slider", name: "epsilon", label: "ε", stops: [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 1.2] },
    { kind: "slider", name: "C", label: "C", stops: [0.01, 0.05, 0.2, 0.5, 1, 2, 5, 20, 100] },
  ],
  solve,

  draw({ points, f, beta, epsilon }, plot) {
    plot.band(f, () => epsilon, { colour: INK, width: 1, dashes: [5, 4] });
    plot.supportVectors(points.filter((_, i) => beta[i]));
    plot.points(points);
  },

  say(scene) {
    const { X, y, f, beta, epsilon } = scene;
    const outside = X.filter((x, i) => Math.abs(y[i] - f(x)) > epsilon + 1e-6).length;
    const rings = counted(beta.filter(Boolean).length, "support vector");
    return `The curve rests on ${rings}, with ${counted(outside, "point")} outside the tube. ${gap(scene)}`;
  },

  sayPoint: ({ X, y, f, beta }, i) =>
    `its residual is ${figures(y[i] - f(X[i]))}, and ` +
    (beta[i]
      ? `it pulls the curve ${beta[i] > 0 ? "up" : "down"} with force ${figures(Math.abs(beta[i]))}`
      : "it does not pull"),

  python: ({ C, epsilon }) => `
model = SVR(RBF(sigma=${SIGMA}), C=${C}, epsilon=${epsilon}, tol=1e-6).fit(X, y)

points = np.column_stack([X, y])
plots.points(ax, points)
plots.curve(ax, model.predict, epsilon=model.epsilon)
plots.support_vectors(ax, points[model.support_])
plots.show(ax, "My SVR.", alt="A curve in a tube, with its support vectors ringed.")`,
};
