import { BLUE, DIVERGING, INK } from "../frame/palette.js";
import { array } from "../frame/python.js";
import { counted, figures, inBrackets } from "../frame/words.js";
import { squaredDistance } from "../maths/arrays.js";
import { kfcm } from "../maths/fuzzy.js";

/** @typedef {{m: number, sigma: number, sweeps: number}} Given */

/** @param {number[][]} G */
const coincide = ([g_1, g_2]) => squaredDistance(g_1, g_2) < 0.01 ** 2;

/** @type {import("../figure.js").Figure<Given, ReturnType<typeof kfcm>>} */
export default {
  title: "Kernel fuzzy c-means",
  columns: "x1 x2",
  handles: ["The first prototype’s start", "The second prototype’s start"],
  view: { x: [-6, 6], y: [-3, 6], labels: ["x₁", "x₂"], equal: true },
  grid: [0.01, 0.01],
  sides: 1,
  controls: [
    { kind: "steps", name: "sweeps", label: "sweep" },
    { kind: "slider", name: "m", label: "m", stops: [1.1, 1.3, 1.5, 2, 3, 5] },
    { kind: "slider", name: "sigma", label: "σ", stops: [0.5, 0.7, 1, 1.5, 2, 3, 5, 20] },
  ],

  solve: ({ X, handles, sigma, m, sweeps }) =>
    X.some((x) => squaredDistance(x, X[0]))
      ? kfcm(X, handles, sigma, m, sweeps)
      : "Two clusters need points in at least two places. Add another.",

  draw({ X, G, path, J, memberships }, plot, side) {
    // Far from both prototypes the memberships round to ½, so the border is found from distances.
    /** @param {number[]} z */
    const lean = (z) => squaredDistance(z, G[0]) - squaredDistance(z, G[1]);
    if (!coincide(G)) {
      plot.field((z) => memberships(z)[1]).shade(0, 1, DIVERGING);
      plot.field(lean).contour(0, { colour: INK, width: 1.5 });
    }
    plot.points(X, coincide(G) ? [] : X.map(lean));
    plot.lines(
      G.map((_, r) => path.map((each) => each[r])),
      { colour: INK, width: 1 },
    );
    plot.labels(path[0].map((g) => ["start", g]));
    plot.mark("cross", G, { fill: INK, colour: "white" });

    const history = J.map((value, sweep) => [sweep, value]);
    side.open({ x: [0, Math.max(J.length, 6)], y: [0, 1.1 * J[0] || 1], labels: ["sweep", "J"] });
    side.line(history, { colour: BLUE });
    side.mark("circle", J.length > 20 ? history.slice(-1) : history, { fill: BLUE });
  },

  say({ G, J, settled }) {
    const [sweeps, last] = [counted(J.length - 1, "sweep"), figures(J[J.length - 1])];
    const progress = settled
      ? `✓ J has settled at ${last}, after ${sweeps}.`
      : `After ${sweeps}, J is ${last}, and has not settled.`;
    return coincide(G)
      ? `${progress} The prototypes coincide, so there is only one cluster.`
      : `${progress} The prototypes are at ${G.map(inBrackets).join(" and ")}.`;
  },

  sayPoint: ({ U }, i) => `its memberships are ${U[i].map((u) => u.toFixed(2)).join(" and ")}`,

  python: ({ handles, J, m, sigma }) => `
kernel, m = RBF(sigma=${sigma}), ${m}
G = ${array(handles)}

def memberships(Z):
    return clustering.update_memberships(geometry.squared_distances(kernel, Z, G), m)

for sweep in range(${J.length - 1}):
    G = clustering.update_prototypes(kernel, X, memberships(X), G, m)

plots.field(ax, lambda Z: memberships(Z)[:, 1], "membership", np.linspace(0, 1, 12), diverging=True)
plots.points(ax, X, geometry.squared_distances(Linear(), X, G).argmin(axis=1))
plots.prototypes(ax, G)
plots.show(ax, "My clusters.", alt="Two prototypes, and the memberships around them.")`,
};
