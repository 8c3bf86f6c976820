"""‖φ(x) − φ(z)‖² for close points, where k(x, x) + k(z, z) − 2k(x, z) cancels.

With lengths r = ‖φ(x)‖ and s = ‖φ(z)‖ and the angle θ between the two vectors,

    ‖φ(x) − φ(z)‖² = (r − s)² + 2rs(1 − cos θ),

and neither term is negative. Each rule below gets r − s and 1 − cos θ from x − z, or from the
same quantities of the kernel's parts, and never by subtracting two large numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from kernel_lib._arrays import Array


class Polar(NamedTuple):
    r: Any
    s: Any
    gap: Any  # r − s
    turn: Any  # 1 − cos θ; any finite value where r or s is 0

    def squared_distance(self) -> Array:
        return self.gap**2 + 2 * self.turn * self.r * self.s


def constant(value: float) -> Polar:
    return Polar(float(value) ** 0.5, float(value) ** 0.5, 0.0, 0.0)


def linear(X: Array, Z: Array) -> Polar:
    r, s = np.sqrt(_dot(X, X)), np.sqrt(_dot(Z, Z))
    gap = _dot(X - Z, _over(X + Z, (r + s)[:, None]))
    # x/r − z/s, rewritten round x − z and the shorter of the two vectors.
    shorter = _over(np.where((r < s)[:, None], X, Z), np.minimum(r, s)[:, None])
    chord = _over(X - Z - gap[:, None] * shorter, np.maximum(r, s)[:, None])
    return Polar(r, s, gap, _dot(chord, chord) / 2)


def gaussian(step: Array) -> Polar:
    """For ``step`` = (x − z)/σ."""
    return Polar(1.0, 1.0, 0.0, -np.expm1(_dot(step, step) / -2))


def normalise(a: Polar) -> Polar:
    return Polar(np.sign(a.r), np.sign(a.s), np.sign(a.r) - np.sign(a.s), a.turn)


def exp(a: Polar) -> Polar:
    """Under eᵏ a length r becomes exp(r²/2), and the cosine is exp(−‖φ(x) − φ(z)‖²/2)."""
    r, s = np.exp(a.r**2 / 2), np.exp(a.s**2 / 2)
    return Polar(r, s, s * np.expm1(a.gap * (a.r + a.s) / 2), -np.expm1(a.squared_distance() / -2))


def multiply(a: Polar, b: Polar) -> Polar:
    """In a product of kernels, lengths multiply and so do cosines."""
    turn = a.turn + b.turn - a.turn * b.turn
    return Polar(a.r * b.r, a.s * b.s, a.gap * b.r + a.s * b.gap, turn)


def to_power(a: Polar, degree: int) -> Polar:
    result = a
    for bit in bin(int(degree))[3:]:  # square and multiply
        result = multiply(result, result)
        result = multiply(result, a) if bit == "1" else result
    return result


def add(a: Polar, b: Polar) -> Polar:
    """A sum stacks two feature vectors. Each part turns, and so does the balance between them."""
    r, s = np.hypot(a.r, b.r), np.hypot(a.s, b.s)
    gap = a.gap * _over(a.r + a.s, r + s) + b.gap * _over(b.r + b.s, r + s)
    ax, bx, az, bz = _over(a.r, r), _over(b.r, r), _over(a.s, s), _over(b.s, s)
    sine = np.where(r < s, _over(b.gap * ax - a.gap * bx, s), _over(b.gap * az - a.gap * bz, r))
    balance = sine**2 / (1 + ax * az + bx * bz)
    return Polar(r, s, gap, balance + ax * az * a.turn + bx * bz * b.turn)


def _dot(A: Array, B: Array) -> Array:
    return np.einsum("ij,ij->i", A, B)


def _over(top: Any, bottom: Any) -> Array:
    return top / np.where(bottom == 0, np.inf, bottom)
