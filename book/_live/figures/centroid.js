import { INK, SEQUENTIAL } from "../frame/palette.js";
import { figures } from "../frame/words.js";
import { mean, meanPoint } from "../maths/arrays.js";
import { gaussian, toCentroid } from "../maths/kernels.js";

/** @type {import("../figure.js").Figure<{sigma: number}, {distance: (z: number[]) => number}>} */
export default {
  title: "The distance to a centroid",
  columns: "x1 x2",
  view: { x: [-6, 6], y: [-4.5, 4.5], labels: ["x₁", "x₂"], equal: true },
  grid: [0.01, 0.01],
  sides: 1,
  controls: [{ kind: "slider", name: "sigma", label: "σ", stops: [0.4, 0.7, 1, 1.5, 2, 2.5, 3, 5] }],
  solve: ({ X, sigma }) => ({ distance: toCentroid(gaussian(sigma), X) }),

  draw({ X, distance, chosen }, plot, side) {
    const x2 = X[chosen]?.[1] ?? 0;
    const field = plot.field(distance);
    field.shade(field.least, field.greatest, SEQUENTIAL, { colour: "#ffffff80", width: 0.7 });
    plot.line(
      [
        [-6, x2],
        [6, x2],
      ],
      { colour: INK, width: 1, dashes: [2, 4] },
    );
    plot.points(X);

    // Beside it, a cut through the map, whose shading is the key to the colours.
    side.open({
      x: [-6, 6],
      y: [field.least - 0.03, field.greatest + 0.03],
      labels: ["x₁", "squared distance"],
      title: "Along the dotted line",
    });
    side.key(field.least, field.greatest, SEQUENTIAL);
    side.line(
      side.graph(([x1]) => distance([x1, x2])),
      { colour: INK },
    );
  },

  say: ({ X, distance }) =>
    `The squared distance to μ averages ${figures(mean(X.map(distance)))} at the points. It is ` +
    `${figures(distance(meanPoint(X)))} at their ordinary mean, and ${figures(distance([1e3, 0]))} far away.`,

  sayPoint: ({ X, distance }, i) => `its squared distance to μ is ${figures(distance(X[i]))}`,

  python: ({ sigma }) => `
def distance(Z):
    return geometry.squared_distances_to_centroid(RBF(sigma=${sigma}), X, Z)

plots.field(ax, distance, "squared distance")
plots.points(ax, X)
plots.show(ax, "My centroid.", alt="Contours of the distance to the centroid.")`,
};
