// The one problem behind both machines, as in kernel_lib/dual:
//
//     maximise  W = yᵀβ − ε‖β‖₁ − ½βᵀKβ   subject to  Σβᵢ = 0  and  lowerᵢ ≤ βᵢ ≤ upperᵢ.
//
// SMO alone can need a million steps when C is large. So it only finds which βᵢ are free, and
// Newton's method then moves all of those at once.
import { argmax, dot, inverse, sum } from "./arrays.js";

/** @typedef {{K: number[][], y: number[], lower: number[], upper: number[], epsilon: number}} Problem */

/** A hard margin is given up once it is known to be thinner than this. */
export const THINNEST = 0.001;
const MOST_ROUNDS = 300;
const PAIR_STEPS = 8; // in a round. More would free many βᵢ that Newton's steps must stop one by one.

/** The SVM, where βᵢ = aᵢyᵢ. @param {number[][]} K @param {number[]} y @param {number} C */
export function svm(K, y, C) {
  const [lower, upper] = [y.map((y_i) => (y_i > 0 ? 0 : -C)), y.map((y_i) => (y_i > 0 ? C : 0))];
  return solve({ K, y, lower, upper, epsilon: 0 }, C);
}

/** @param {number[][]} K @param {number[]} y @param {number} C @param {number} epsilon */
export function svr(K, y, C, epsilon) {
  return solve({ K, y, lower: y.map(() => -C), upper: y.map(() => C), epsilon }, C);
}

/** @param {Problem} problem @param {number} C */
function solve(problem, C) {
  const { K, y, lower, upper, epsilon } = problem;
  const beta = y.map(() => 0);
  const size = Math.max(1, ...K.map((K_i, i) => K_i[i]));
  const flat = 1e-13 * size; // the least curvature that rounding lets us see
  let r = [...y]; // y − Kβ

  // ∂W/∂βᵢ as βᵢ rises and as it falls, or ∓∞ where the box forbids the move.
  /** @param {number} i */
  const rise = (i) => (beta[i] >= upper[i] ? -Infinity : r[i] + (beta[i] < 0 ? epsilon : -epsilon));
  /** @param {number} i */
  const fall = (i) => (beta[i] <= lower[i] ? Infinity : r[i] + (beta[i] > 0 ? -epsilon : epsilon));
  const rows = y.map((_, i) => i);

  /**
   * Add d to these βᵢ, or as much of d as keeps each in its box and on its side of zero.
   * @param {number[]} moving @param {number[]} d @returns {boolean} whether one was stopped
   */
  function move(moving, d) {
    const edges = moving.map((i, at) => (beta[i] * d[at] < 0 ? 0 : d[at] > 0 ? upper[i] : lower[i]));
    const room = moving.map((i, at) => (d[at] ? (edges[at] - beta[i]) / d[at] : Infinity));
    const t = Math.min(1, ...room);
    moving.forEach((i, at) => {
      beta[i] = room[at] <= t * (1 + 1e-10) ? edges[at] : beta[i] + t * d[at];
      for (let j = 0; j < r.length; j++) r[j] -= t * d[at] * K[i][j];
    });
    return t < 1;
  }

  /** Move weight from βⱼ to βᵢ, if some pair gains more than tol. @param {number} tol */
  function pairStep(tol) {
    const i = argmax(rows.map(rise));
    const gains = rows.map((j) => rise(i) - fall(j));
    if (Math.max(...gains) <= tol) return false;
    const curvatures = rows.map((j) => Math.max(K[i][i] + K[j][j] - 2 * K[i][j], flat));
    const j = argmax(gains.map((gain, h) => gain / Math.sqrt(curvatures[h])));
    const t = gains[j] / curvatures[j];
    move([i, j], [t, -t]);
    return true;
  }

  /** Head for the best free βᵢ. The first, βₚ, keeps Σβ = 0. True if one stopped being free. */
  function newtonStep() {
    const [p, ...others] = rows.filter((i) => beta[i] && lower[i] < beta[i] && beta[i] < upper[i]);
    if (!others.length) return false;
    const H = others.map((i) => others.map((j) => K[i][j] - K[i][p] - K[p][j] + K[p][p]));
    const d = inverse(H, flat)(others.map((i) => rise(i) - rise(p)));
    return move([p, ...others], [-sum(d), ...d]);
  }

  for (let round = 0; ; round++) {
    const K_beta = K.map((K_i) => dot(K_i, beta));
    r = y.map((y_i, i) => y_i - K_beta[i]); // afresh, since the steps gather rounding error
    const [w2, total] = [dot(beta, K_beta), sum(beta.map(Math.abs))];
    const W = dot(y, beta) - epsilon * total - w2 / 2;
    // By weak duality, a hard margin is at most 1/√(2W).
    const tooThin = C === Infinity && 2 * W * THINNEST ** 2 > 1;
    const tol = 1e-11 + Number.EPSILON * size * total;
    const [low, high] = [Math.max(...rows.map(rise)), Math.min(...rows.map(fall))];

    if (tooThin || low - high <= tol || round === MOST_ROUNDS) {
      const b = (low + high) / 2; // every b between them is optimal
      const slacks = r.map((r_i, i) => {
        const counted = Math.max(upper[i] ? r_i - b : 0, lower[i] ? b - r_i : 0);
        return Math.max(counted - epsilon, 0);
      });
      // Under a hard margin, f / min yᵢf(xᵢ) meets every constraint.
      const least = Math.max(1 - Math.max(...slacks), 0);
      const J = C === Infinity ? w2 / 2 / least ** 2 : w2 / 2 + C * sum(slacks);
      return { beta, b, w2, J, W, tooThin, closed: Math.abs(J - W) <= 1e-6 * W + 1e-9 };
    }
    for (let step = 0; step < PAIR_STEPS && pairStep(tol); step++);
    while (newtonStep());
  }
}
