import { ORANGE } from "../frame/palette.js";
import { figures } from "../frame/words.js";
import { argmax } from "../maths/arrays.js";
import { normals } from "../maths/random.js";
import { gaussianProcess } from "../maths/regression.js";

const SEEDS = [314159, 271828, 161803];
const view = { x: [0, 1], y: [-3, 3], labels: ["x", "y"], title: "The posterior" };

/** @type {import("../figure.js").Figure<{lam: number, sigma: number}, ReturnType<typeof gaussianProcess>>} */
export default {
  title: "A Gaussian process",
  columns: "x y",
  view,
  grid: [0.001, 0.01],
  sides: 1,
  controls: [
    { kind: "slider", name: "sigma", label: "σ", stops: [0.02, 0.05, 0.1, 0.2, 0.4, 0.8] },
    { kind: "slider", name: "lam", label: "λ", stops: [1e-4, 0.001, 0.01, 0.04, 0.1, 0.3, 1] },
  ],
  allowsEmpty: true,
  solve: ({ X, y, lam, sigma }) => gaussianProcess(sigma, X, y, lam),

  draw(scene, plot, side) {
    const { points, lam, sigma } = scene;
    const prior = gaussianProcess(sigma, [], [], lam);
    side.open({ ...view, title: "The prior" });
    for (const [each, { mean, reach, draw }] of /** @type {const} */ ([
      [plot, scene],
      [side, prior],
    ])) {
      each.band(mean, reach);
      for (const seed of SEEDS) each.line(each.graph(draw(normals(seed))), { colour: ORANGE, width: 1.2 });
    }
    plot.points(points);
  },

  say({ X, reach }) {
    if (!X.length) return "There are no points, so the posterior is the prior. Add some.";
    const reaches = Array.from({ length: 101 }, (_, i) => reach([i / 100]));
    const widest = argmax(reaches);
    return (
      `The band reaches between ${figures(Math.min(...reaches))} and ${figures(reaches[widest])} ` +
      `to each side of the mean, and is widest at x = ${widest / 100}.`
    );
  },

  sayPoint: ({ X, mean, reach }, i) => `the band there is ${figures(mean(X[i]))} ± ${figures(reach(X[i]))}`,

  python: ({ lam, sigma }) => `
kernel, lam, grid = RBF(sigma=${sigma}), ${lam}, np.linspace(0, 1, 201)[:, None]
u = np.linalg.solve(kernel(X) + lam * np.eye(len(X)), kernel(X, grid))
mean, covariance = y @ u, kernel(grid) - kernel(grid, X) @ u
reach = 1.96 * np.sqrt(covariance.diagonal())
draws = np.random.default_rng().multivariate_normal(mean, covariance, 3)  # new each time

ax.fill_between(grid[:, 0], mean - reach, mean + reach, alpha=0.2)
ax.plot(grid, draws.T, color=plots.COLORS[1], lw=1)
ax.plot(grid, mean, color=plots.COLORS[0])
plots.points(ax, np.column_stack([X, y]))
plots.show(ax, "My Gaussian process.", alt="A mean, its band and three draws.")`,
};
