"""An exact method for small problems: Newton steps on the free coefficients.

With the others held at zero or at the box, W is a quadratic in the free coefficients. Head for
its peak; hold the first coefficient that meets a bound; at the peak, release the held one that
gains most. Unlike SMO, this takes no longer when K is ill-conditioned or C is large.
"""

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dtrtrs

from kernel_lib._arrays import Array, Indices
from kernel_lib.dual.problem import ROUNDOFF, Problem


class Face:
    """The free rows, and the Cholesky factor RᵀR of the curvature among them.

    The first row p balances the rest, so that Σβ stays zero, and the curvature is the Gram
    matrix of φ(xᵢ) − φ(xₚ). A ridge the size of rounding keeps it definite: along a flat
    direction the step is then very long, and ends at the box.
    """

    def __init__(self, K: Array, rows: Indices) -> None:
        self.K, self.ridge = K, 2 * ROUNDOFF
        self.R = np.zeros(K.shape, order="F")  # the factor grows and shrinks in its top left corner
        self._factorise(rows)

    def _factorise(self, rows: Indices) -> None:
        self.rows, H = rows, self.K[np.ix_(rows, rows)]
        sizes = np.abs(H.diagonal()[1:]) + np.abs(H.diagonal()[:1]) + 1e-280
        H = H[1:] - H[:1]
        H, m = H[:, 1:] - H[:, :1], len(H)
        diagonal = H.diagonal().copy()
        while self.ridge < np.inf:
            np.fill_diagonal(H, diagonal + self.ridge * sizes)
            try:
                self.R[:m, :m] = np.linalg.cholesky(H).T
                return
            except np.linalg.LinAlgError:
                self.ridge *= 4

    def _divide(self, v: Array, transposed: bool) -> Array:
        return dtrtrs(self.R[:, : len(v)], v, trans=transposed)[0] if len(v) else v

    def release(self, i: int) -> None:
        K, m = self.K, len(self.rows) - 1
        self.rows = np.append(self.rows, i)
        if m < 0:
            return
        p, others = self.rows[0], self.rows[1:]
        h = K[i, others] - K[p, others] - (K[i, p] - K[p, p])
        column = self._divide(h[:m], True)
        pivot = h[m] - column @ column + self.ridge * (K[i, i] + K[p, p] + 1e-280)
        if pivot > 0:
            self.R[:m, m], self.R[m, m] = column, np.sqrt(pivot)
        else:
            self.ridge *= 4
            self._factorise(self.rows)

    def hold(self, position: int) -> None:
        R, k, m = self.R, position - 1, len(self.rows) - 1
        self.rows = np.concatenate([self.rows[:position], self.rows[position + 1 :]])
        if position == 0:
            self._factorise(self.rows)
        elif position < m:  # close up the columns, and rotate the corner back into a triangle
            R[:k, k : m - 1] = R[:k, k + 1 : m]
            Q, corner = np.eye(m - k, order="F"), R[k:m, k:m].copy(order="F")
            _, corner = qr_delete(Q, corner, 0, 1, "col", overwrite_qr=True, check_finite=False)
            R[k:m, k : m - 1] = corner

    def newton(self, slope: Array) -> Array:
        step = self._divide(self._divide(slope[1:] - slope[0], True), False)
        return np.concatenate([[-step.sum()], step])


def active_set_steps(problem: Problem, beta: Array, r: Array, target: float, max_steps: int) -> int:
    """Improve β and r in place until no pair gains more than ``target``."""
    K = problem.K.block(np.arange(len(beta)))
    face, side, steps = Face(K, problem.free(beta)), np.sign(beta), 0
    while steps < max_steps:
        start = beta.copy()
        steps += climb(problem, face, beta, side, r[face.rows] - problem.epsilon * side[face.rows])
        r -= problem.K.times(beta - start)

        rise, fall = problem.slopes(beta, r)
        target = max(target, problem.rounding(beta) / 32)
        if not rise.max() - fall.min() > target or problem.is_unbounded(beta):
            break
        if not len(face.rows):  # a coefficient cannot move alone, so start with a partner
            i = int(rise.argmax())
            side[i] = np.sign(beta[i]) or 1
            face.release(i)
        b = np.mean(r[face.rows] - problem.epsilon * side[face.rows])
        gain = np.maximum(rise - b, b - fall)
        gain[face.rows] = 0
        for i in np.argsort(-gain)[: 1 + len(face.rows) // 16].tolist():
            if gain[i] > target / 4:
                side[i] = np.sign(beta[i]) or (1 if rise[i] - b > b - fall[i] else -1)
                face.release(i)
    return min(steps, max_steps)


def climb(problem: Problem, face: Face, beta: Array, side: Array, slope: Array) -> int:
    """Go to the peak, with each βᵢ on its ``side`` of zero. Return the number of steps."""
    low, high = np.where(side > 0, 0, problem.lower), np.where(side > 0, problem.upper, 0)
    steps = 1
    while len(rows := face.rows) > 1:
        d = face.newton(slope)
        ends = np.where(d > 0, high[rows], low[rows])
        room = np.divide(ends - beta[rows], d, out=np.ones(len(d)), where=d != 0)
        first = int(room.argmin())
        t = min(max(room[first], 0), 1)
        beta[rows] += t * d
        if t == 1:
            break
        beta[rows[first]] = ends[first]
        face.hold(first)
        # Part of a Newton step removes that part of the slope.
        slope, steps = (1 - t) * np.concatenate([slope[:first], slope[first + 1 :]]), steps + 1
    return steps
