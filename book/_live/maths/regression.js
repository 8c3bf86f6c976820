// Ridge regression, and the Gaussian process whose mean it is.
import { dot, inverse } from "./arrays.js";
import { expansion, gaussian, gram } from "./kernels.js";

/**
 * α = (K + λI)⁻¹y, and its f. There is no intercept.
 * @param {import("./kernels.js").Kernel} k @param {number[][]} X @param {number[]} y @param {number} lam
 */
export function ridge(k, X, y, lam) {
  const alpha = inverse(gram(k, X), lam)(y);
  return { alpha, f: expansion(k, X, alpha) };
}

/**
 * Features on [0, 1] whose inner products are the Gaussian kernel to eight places: a row of bumps.
 * @param {number} sigma @returns {(x: number[]) => number[]}
 */
function bumpFeatures(sigma) {
  const count = Math.ceil(2 / sigma) + 17; // σ/2 apart, and out to 4σ beyond each end
  const centres = Array.from({ length: count }, (_, j) => ((j - 8) * sigma) / 2);
  return ([x]) => centres.map((t) => Math.exp(-(((x - t) / sigma) ** 2)) / (2 * Math.PI) ** 0.25);
}

/**
 * The posterior for inputs in [0, 1], with the Gaussian kernel and the amplitude τ = 1.
 * @param {number} sigma @param {number[][]} X @param {number[]} y @param {number} lam
 */
export function gaussianProcess(sigma, X, y, lam) {
  const [k, phi] = [gaussian(sigma), bumpFeatures(sigma)];
  const solve = inverse(gram(k, X), lam);
  return {
    mean: expansion(k, X, solve(y)),

    /** The half-width of the 95% band for f. @param {number[]} z */
    reach(z) {
      const k_z = X.map((x) => k(x, z));
      return 1.96 * Math.sqrt(Math.max(k(z, z) - dot(solve(k_z), k_z), 0));
    },

    /**
     * Draw f = ⟨w, φ⟩ from the prior, measure it with noise, and add the fit to what it misses of y.
     * The same normal numbers then give a draw that follows the points smoothly.
     * @param {() => number} normal @returns {(z: number[]) => number}
     */
    draw(normal) {
      const w = phi([0]).map(normal);
      const misses = X.map((x, i) => y[i] - dot(w, phi(x)) - Math.sqrt(lam) * normal());
      const correction = expansion(k, X, solve(misses));
      return (z) => dot(w, phi(z)) + correction(z);
    },
  };
}
