// Vectors, and matrices as lists of their rows.

/** @param {number[]} u */
export const sum = (u) => u.reduce((total, u_i) => total + u_i, 0);

/** @param {number[]} u */
export const mean = (u) => sum(u) / u.length;

/** @param {number[]} u @param {number[]} v */
export function dot(u, v) {
  let total = 0;
  for (let i = 0; i < u.length; i++) total += u[i] * v[i];
  return total;
}

/** ‖u − v‖². @param {number[]} u @param {number[]} v */
export function squaredDistance(u, v) {
  let total = 0;
  for (let i = 0; i < u.length; i++) total += (u[i] - v[i]) * (u[i] - v[i]);
  return total;
}

/** Σᵢ wᵢxᵢ / Σᵢ wᵢ. @param {number[][]} X */
export const meanPoint = (X, w = X.map(() => 1)) =>
  X[0].map((_, axis) => sum(X.map((x, i) => w[i] * x[axis])) / sum(w));

/** @param {number[]} u */
export const argmax = (u) => u.indexOf(Math.max(...u));

/**
 * The function b ↦ (A + λI)⁻¹b, by Cholesky's factors, for a positive semidefinite A and λ > 0.
 * @param {number[][]} A @param {number} lam
 * @returns {(b: number[]) => number[]}
 */
export function inverse(A, lam) {
  const L = A.map((_, i) => new Float64Array(i + 1));
  for (let i = 0; i < A.length; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = A[i][j];
      for (let h = 0; h < j; h++) rest -= L[i][h] * L[j][h];
      // Only rounding can bring a pivot below λ.
      L[i][j] = j < i ? rest / L[j][j] : Math.sqrt(Math.max(rest, 0) + lam);
    }
  }
  return (b) => {
    const u = [...b];
    for (let i = 0; i < u.length; i++) {
      for (let h = 0; h < i; h++) u[i] -= L[i][h] * u[h];
      u[i] /= L[i][i];
    }
    for (let i = u.length - 1; i >= 0; i--) {
      u[i] /= L[i][i];
      for (let h = 0; h < i; h++) u[h] -= L[i][h] * u[i];
    }
    return u;
  };
}
