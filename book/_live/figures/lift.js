import { GREY, INK } from "../frame/palette.js";
import { counted, figures, inBrackets } from "../frame/words.js";
import { dot } from "../maths/arrays.js";
import { gram, linear } from "../maths/kernels.js";

/** @param {number[]} x */
const phi = (x) => [...x, dot(x, x)];

/** Feature space, seen from the side and a little above. @param {number[]} features */
const seen = ([x1, x2, height]) => [0.9 * x1 + 0.4 * x2, 0.6 * height - 0.1 * x1 + 0.22 * x2];

/** The circle that φ lifts to this height. @param {number} height */
const circle = (height) =>
  Array.from({ length: 61 }, (_, i) =>
    [Math.cos, Math.sin].map((wave) => Math.sqrt(height) * wave((i * Math.PI) / 30)),
  );

/** @type {import("../figure.js").Figure<{cut: number}, {Phi: number[][], K: number[][]}>} */
export default {
  title: "Lifting points into feature space",
  columns: "x1 x2 y",
  view: { x: [-4, 4], y: [-4, 4], labels: ["x₁", "x₂"], equal: true, title: "The inputs" },
  grid: [0.2, 0.2],
  sides: 2,
  controls: [{ kind: "slider", name: "cut", label: "plane", stops: [0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] }],

  solve({ X }) {
    const Phi = X.map(phi);
    return { Phi, K: gram(linear, Phi) };
  },

  draw({ X, y, Phi, K, cut, chosen }, plot, space, table) {
    plot.line(circle(cut), { colour: INK });
    plot.points(X, y);
    if (X.length <= 20) plot.labels(X.map((x, i) => [`${i + 1}`, x]));

    const top = Math.max(12, ...Phi.map((features) => features[2]));
    space.open({ x: [-5.6, 5.6], y: [-1.5, 0.6 * top + 1.6], labels: [], title: "Lifted by φ" });
    /** @param {number} height */
    const plane = (height) =>
      [
        [-4, -4],
        [4, -4],
        [4, 4],
        [-4, 4],
        [-4, -4],
      ].map((x) => seen([...x, height]));
    space.line(plane(0), { colour: GREY, width: 0.7 });
    space.lines(
      Phi.map((features, i) => [seen([...X[i], 0]), seen(features)]),
      { colour: GREY, width: 0.5 },
    );
    space.line(plane(cut), { fill: GREY, opacity: 0.3 });
    space.line(circle(cut).map(phi).map(seen), { colour: INK, width: 1.2 });
    space.points(Phi.map(seen), y);

    const [low, high] = [0.5, X.length + 0.5];
    table.open({
      x: [low - X.length / 11, high],
      y: [high, low],
      labels: [],
      equal: true,
      title: "Gram matrix, rounded",
    });
    table.matrix(K);
    if (chosen < 0) return;
    space.chosen(seen(Phi[chosen]));
    table.box([low, high], [low + chosen, low + chosen + 1], { colour: INK, width: 1.5 });
  },

  say({ y, Phi, cut }) {
    if (!y.includes(-y[0])) return "All the points are of one class, so there is nothing to part.";
    const [circles, triangles] = [-1, 1].map((label) => Phi.filter((_, i) => y[i] === label).map(([, , h]) => h));
    if (Math.max(...circles) >= Math.min(...triangles))
      return "No level plane has every triangle above it, and every circle below.";
    const missed = Phi.filter((features, i) => y[i] * (features[2] - cut) <= 0).length;
    const outcome = missed
      ? `leaves ${counted(missed, "point")} on it or on the wrong side`
      : "has every triangle above it, and every circle below";
    return `The plane at height ${cut} ${outcome}.`;
  },

  sayPoint({ Phi, K }, i) {
    const more = K.length > 12 ? "begins" : "is";
    return `φ = ${inBrackets(Phi[i])}. Its row of the matrix ${more} ${K[i].slice(0, 12).map(figures).join("; ")}`;
  },

  python: ({ cut }) => `
Phi = np.column_stack([X, (X**2).sum(axis=1)])
K = Linear()(Phi)

plots.points(ax, X, y)
plots.boundary(ax, lambda Z: (Z**2).sum(axis=1) - ${cut})
space, table = plots.panel(projection="3d"), plots.panel()
space.scatter(*Phi.T, c=np.where(y > 0, plots.COLORS[1], plots.COLORS[0]))
table.imshow(K, cmap="Greens")
plots.show([ax, space, table], "My lift.", alt="The inputs, their features and K.")`,
};
