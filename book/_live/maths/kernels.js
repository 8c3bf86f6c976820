// Kernels, and what follows from their values alone.
import { dot, mean, squaredDistance } from "./arrays.js";

/** @typedef {(x: number[], z: number[]) => number} Kernel */

/** @type {Kernel} */
export const linear = dot;

/** @param {number} p @param {number} c @returns {Kernel} */
export const polynomial = (p, c) => (x, z) => (dot(x, z) + c) ** p;

/** @param {number} sigma @returns {Kernel} */
export const gaussian = (sigma) => (x, z) => Math.exp(-squaredDistance(x, z) / (2 * sigma * sigma));

/** @param {Kernel} k @param {number[][]} X */
export const gram = (k, X) => X.map((x) => X.map((z) => k(x, z)));

/**
 * f(z) = Σᵢ αᵢ k(xᵢ, z) + b.
 * @param {Kernel} k @param {number[][]} X @param {number[]} alpha
 * @returns {(z: number[]) => number}
 */
export const expansion =
  (k, X, alpha, b = 0) =>
  (z) => {
    let f = b;
    for (let i = 0; i < X.length; i++) if (alpha[i]) f += alpha[i] * k(X[i], z);
    return f;
  };

/**
 * ‖φ(z) − μ‖² = k(z, z) − (2/n) Σᵢ k(xᵢ, z) + ‖μ‖², where μ is the centroid of X.
 * @param {Kernel} k @param {number[][]} X
 * @returns {(z: number[]) => number}
 */
export function toCentroid(k, X) {
  const weights = X.map(() => -2 / X.length);
  const rest = expansion(k, X, weights, mean(gram(k, X).map(mean)));
  return (z) => Math.max(k(z, z) + rest(z), 0);
}
