import { DIVERGING, GREY, INK } from "../frame/palette.js";
import { counted, figures, gap } from "../frame/words.js";
import { svm, THINNEST } from "../maths/dual.js";
import { expansion, gaussian, gram, linear, polynomial } from "../maths/kernels.js";

const KERNELS = {
  linear: { k: linear, python: "Linear()" },
  quadratic: { k: polynomial(2, 1), python: "Polynomial(degree=2, c=1)" },
  Gaussian: { k: gaussian(1.5), python: "RBF(sigma=1.5)" },
};
const KINDS = { none: "not a support vector", free: "a free support vector", bounded: "a bounded support vector" };
const BOUNDED = `${INK}70`;

/** @typedef {{C: number, kernel: keyof typeof KERNELS}} Given */

/** @param {import("../figure.js").Data & Given} given */
function solve({ X, y, C, kernel }) {
  if (!y.includes(-y[0])) return "All the points are of one class, so there is nothing to part. Add one of the other.";
  const { k } = KERNELS[kernel];
  const solution = svm(gram(k, X), y, C);
  if (solution.tooThin)
    return `The hard margin cannot be met: with this kernel, no boundary parts the classes by a margin of even ${THINNEST}. Lower C, or move the points.`;
  if (!solution.closed) return gap(solution);
  const a = solution.beta.map(Math.abs);
  const kinds = a.map((a_i) => (a_i === 0 ? "none" : a_i === C ? "bounded" : "free"));
  return { ...solution, a, kinds, isFlat: solution.w2 < 1e-9, f: expansion(k, X, solution.beta, solution.b) };
}

/** @type {import("../figure.js").Figure<Given, Exclude<ReturnType<typeof solve>, string>>} */
export default {
  title: "A support vector machine",
  columns: "x1 x2 y",
  view: { x: [-6, 6], y: [-4.5, 4.5], labels: ["x₁", "x₂"], equal: true },
  grid: [0.01, 0.01],
  sides: 1,
  controls: [
    { kind: "slider", name: "C", label: "C", stops: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, Infinity] },
    { kind: "choice", name: "kernel", label: "Kernel", options: Object.keys(KERNELS) },
  ],
  solve,

  draw({ X, y, C, f, a, kinds, isFlat, chosen }, plot, side) {
    if (!isFlat) {
      const field = plot.field(f);
      field.shade(-3, 3, DIVERGING);
      field.contour(0, { colour: INK });
      for (const level of [-1, 1]) field.contour(level, { colour: INK, width: 1, dashes: [5, 4] });
    }
    // Beside it, each multiplier against yᵢf(xᵢ). They lie on a step.
    const places = X.map((x, i) => [y[i] * f(x), a[i]]);
    const [left, right] = [Math.min(-1, ...places.map(([s]) => s)), Math.max(3, ...places.map(([s]) => s))];
    const top = C === Infinity ? Math.max(...a) : C;
    /** @type {[number, string][]} */
    const ticks = [
      [0, "0"],
      [top, C === Infinity ? "" : "C"],
    ];
    side.open({ x: [left - 0.4, right + 0.4], y: [-0.1 * top, 1.2 * top], labels: ["yᵢ f(xᵢ)", "aᵢ"], ticks });
    side.line([C === Infinity ? [1, 2 * top] : [left - 1, C], [1, top], [1, 0], [right + 1, 0]], {
      colour: GREY,
      width: 1,
    });
    if (C < Infinity) side.write("bounded", side.x(left - 0.4) + 6, side.y(C) - 18, "left");
    side.write("free", side.x(1) + 14, side.y(top / 2), "left");
    side.write("the rest", side.x(right + 0.4), side.y(0) - 16, "right");

    for (const [each, points] of /** @type {const} */ ([
      [plot, X],
      [side, places],
    ])) {
      each.supportVectors(points.filter((_, i) => kinds[i] === "free"));
      each.supportVectors(
        points.filter((_, i) => kinds[i] === "bounded"),
        BOUNDED,
      );
      each.points(points, y);
    }
    const support = X.map((_, i) => i).filter((i) => a[i]);
    const named = [chosen, ...(support.length > 8 ? [] : support)].filter((i) => i >= 0);
    plot.labels(named.map((i) => [a[i] === C ? "C" : figures(a[i]), X[i]]));
    if (chosen >= 0) side.chosen(places[chosen]);
  },

  say(scene) {
    const { X, y, f, w2, kinds, isFlat } = scene;
    const [free, bounded] = ["free", "bounded"].map((kind) => kinds.filter((each) => each === kind).length);
    if (isFlat) return `The best w is 0, or very nearly, so f is flat and there is no boundary to draw. ${gap(scene)}`;
    const wrong = X.filter((x, i) => y[i] * f(x) < -1e-9).length;
    return (
      `The margin is ${figures(w2 ** -0.5)}, with ${counted(wrong, "point")} on the wrong side. ` +
      `Support vectors: ${free} free and ${bounded} bounded, of ${X.length} points. ${gap(scene)}`
    );
  },

  sayPoint: ({ a, kinds }, i) => `aᵢ = ${figures(a[i])}, so it is ${KINDS[kinds[i]]}`,

  python: ({ C, kernel, isFlat }) => `
model = SVC(${KERNELS[kernel].python}, C=${C === Infinity ? "np.inf" : C}, tol=1e-6).fit(X, y)
a = abs(model.dual_coef_)  # the multipliers of the rows model.support_

plots.points(ax, X, y)${isFlat ? "" : "\nplots.boundary(ax, model.decision_function, margins=True)"}
plots.support_vectors(ax, model.support_vectors_)
plots.show(ax, "My SVM.", alt="Two classes, with their boundary and margin.")`,
};
