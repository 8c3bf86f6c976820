// Kernel fuzzy c-means, with the Gaussian kernel and prototypes in input space.
import { dot, meanPoint, squaredDistance, sum } from "./arrays.js";

const MOST_SWEEPS = 1000;

/**
 * uᵣ ∝ Dᵣ^(−1/(m−1)). A point at distance 0 from some prototypes is shared among those alone.
 * @param {number[]} D @param {number} m
 */
function bestMemberships(D, m) {
  const nearest = Math.min(...D); // ratios to it cannot overflow
  const shares = D.map((D_r) => (D_r === nearest ? 1 : (nearest / D_r) ** (1 / (m - 1))));
  const total = sum(shares);
  return shares.map((share) => share / total);
}

/**
 * Sweep from the prototypes G until J settles, or the sweeps are used up.
 * @param {number[][]} X @param {number[][]} G @param {number} sigma @param {number} m @param {number} sweeps
 */
export function kfcm(X, G, sigma, m, sweeps) {
  /** @param {number[]} x @param {number[]} g */
  const logK = (x, g) => -squaredDistance(x, g) / (2 * sigma ** 2);
  /** Dᵣ = 2 − 2k(x, gᵣ). @param {number[]} x */
  const distances = (x) => G.map((g) => -2 * Math.expm1(logK(x, g)));
  const [path, J] = [[G], /** @type {number[]} */ ([])];

  for (let sweep = 0; ; sweep++) {
    const D = X.map(distances);
    const U = D.map((D_i) => bestMemberships(D_i, m));
    const W = U.map((u_i) => u_i.map((u) => u ** m));
    J.push(sum(W.map((w_i, i) => dot(w_i, D[i]))));
    const settled = sweep > 0 && J[sweep - 1] - J[sweep] <= 1e-10 * J[sweep];
    if (settled || sweep === Math.min(sweeps, MOST_SWEEPS)) {
      /** @param {number[]} z */
      const memberships = (z) => bestMemberships(distances(z), m);
      return { U, G, path, J, settled, memberships };
    }
    G = G.map((g, r) => {
      // The weights are uᵐk, by way of logarithms, since all of them may be tiny.
      const logs = X.map((x, i) => Math.log(W[i][r]) + logK(x, g));
      const top = Math.max(...logs);
      const weights = logs.map((log) => Math.exp(log - top));
      return top === -Infinity ? g : meanPoint(X, weights);
    });
    path.push(G);
  }
}
