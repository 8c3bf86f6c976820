import { BLUE, GREY, ORANGE } from "../frame/palette.js";
import { counted, figures } from "../frame/words.js";
import { mean } from "../maths/arrays.js";
import { gaussian } from "../maths/kernels.js";
import { ridge } from "../maths/regression.js";

const TOP = 3.2;

/** @type {import("../figure.js").Figure<{lam: number, sigma: number}, ReturnType<typeof ridge>>} */
export default {
  title: "Kernel ridge regression",
  columns: "x y",
  view: { x: [0, 1], y: [-TOP, TOP], labels: ["x", "y"] },
  grid: [0.001, 0.01],
  controls: [
    { kind: "slider", name: "lam", label: "λ", stops: [1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100] },
    { kind: "slider", name: "sigma", label: "σ", stops: [0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1] },
  ],
  solve: ({ X, y, lam, sigma }) => ridge(gaussian(sigma), X, y, lam),

  draw({ points, X, alpha, f, sigma, chosen }, plot) {
    const k = gaussian(sigma);
    const bumps = X.map((x, i) => plot.graph((z) => alpha[i] * k(x, z)));
    plot.line(
      plot.graph(() => 0),
      { colour: GREY, width: 0.5 },
    );
    for (const bump of bumps) plot.line(bump, { colour: ORANGE, width: 1 });
    if (chosen >= 0) plot.line(bumps[chosen], { colour: ORANGE, width: 3.5 });
    plot.mark(
      "dot",
      X.map(([x], i) => [x, alpha[i]]).filter(([, height]) => Math.abs(height) < TOP),
      { fill: ORANGE },
    );
    plot.line(plot.graph(f), { colour: BLUE, width: 3 });
    plot.points(points);
  },

  say({ X, y, alpha, f }) {
    const rms = Math.sqrt(mean(X.map((x, i) => (y[i] - f(x)) ** 2)));
    const tallest = Math.max(...alpha.map(Math.abs));
    return (
      `The curve is the sum of ${counted(X.length, "bump")}. The tallest has size ${figures(tallest)}` +
      `${tallest > TOP ? ", and runs out of the picture" : ""}. The training error is ${figures(rms)}.`
    );
  },

  sayPoint: ({ X, y, alpha, f }, i) =>
    `its residual is ${figures(y[i] - f(X[i]))}, and its bump has the height αᵢ = ${figures(alpha[i])}`,

  python: ({ lam, sigma }) => `
kernel = RBF(sigma=${sigma})
model = KernelRidge(kernel, lam=${lam}, fit_intercept=False).fit(X, y)

grid = np.linspace(0, 1, 201)[:, None]
bumps = kernel(grid, X) * model.dual_coef_
ax.plot(grid, bumps, color=plots.COLORS[1], lw=1)
plots.curve(ax, model.predict)
plots.points(ax, np.column_stack([X, y]))
plots.show(ax, "My ridge fit.", alt="A curve, and the bumps that add up to it.")`,
};
