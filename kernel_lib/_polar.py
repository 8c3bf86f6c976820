"""‖φ(x) − φ(z)‖² for close points, where k(x, x) + k(z, z) − 2k(x, z) cancels.

With lengths r = ‖φ(x)‖ and s = ‖φ(z)‖ and the angle θ between the two vectors,

    ‖φ(x) − φ(z)‖² = (r − s)² + 2rs(1 − cos θ),

and neither term is negative. Each rule below gets r − s and 1 − cos θ from x − z, or from the
same quantities of the kernel's parts, and never by subtracting two large numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.kernels import RBF, Kernel, Linear, Normalized, Polynomial, _Product, _Scaled, _Sum


class _Polar(NamedTuple):
    r: Any
    s: Any
    gap: Any  # r − s
    turn: Any  # 1 − cos θ; any finite value where r or s is 0


def has_polar_form(kernel: Kernel) -> bool:
    return all(isinstance(leaf, Linear | Polynomial | RBF) for leaf in kernel._leaves())


def paired_squared_distances(kernel: Kernel, X: Array, Z: Array) -> Array:
    """‖φ(xᵢ) − φ(zᵢ)‖² for each row i."""
    if isinstance(kernel, Linear):
        return _dot(X - Z, X - Z)
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        r, s, gap, turn = _polar(kernel, X, Z)
    return gap**2 + 2 * turn * r * s


def _polar(kernel: Kernel, X: Array, Z: Array) -> _Polar:
    match kernel:
        case RBF(sigma):
            step = (X - Z) / float(sigma)
            return _Polar(1.0, 1.0, 0.0, -np.expm1(_dot(step, step) / -2))
        case Linear():
            r, s = np.sqrt(_dot(X, X)), np.sqrt(_dot(Z, Z))
            gap = _dot(X - Z, _over(X + Z, (r + s)[:, None]))
            # x/r − z/s, rewritten round x − z and the shorter of the two vectors.
            shorter = _over(np.where((r < s)[:, None], X, Z), np.minimum(r, s)[:, None])
            chord = _over(X - Z - gap[:, None] * shorter, np.maximum(r, s)[:, None])
            return _Polar(r, s, gap, _dot(chord, chord) / 2)
        case Polynomial(degree, c):
            base = power = _add(_polar(Linear(), X, Z), _constant(c))
            for bit in bin(int(degree))[3:]:  # square and multiply
                power = _multiply(power, power)
                power = _multiply(power, base) if bit == "1" else power
            return power
        case Normalized(inner):
            p = _polar(inner, X, Z)
            return _Polar(np.sign(p.r), np.sign(p.s), np.sign(p.r) - np.sign(p.s), p.turn)
        case _Scaled(weight, inner):
            return _multiply(_constant(weight), _polar(inner, X, Z))
        case _Sum(left, right):
            return _add(_polar(left, X, Z), _polar(right, X, Z))
        case _Product(left, right):
            return _multiply(_polar(left, X, Z), _polar(right, X, Z))
    raise NotImplementedError(kernel)


def _constant(value: float) -> _Polar:
    return _Polar(float(value) ** 0.5, float(value) ** 0.5, 0.0, 0.0)


def _multiply(a: _Polar, b: _Polar) -> _Polar:
    """In a product of kernels, lengths multiply and so do cosines."""
    turn = a.turn + b.turn - a.turn * b.turn
    return _Polar(a.r * b.r, a.s * b.s, a.gap * b.r + a.s * b.gap, turn)


def _add(a: _Polar, b: _Polar) -> _Polar:
    """A sum stacks two feature vectors. Each part turns, and so does the balance between them."""
    r, s = np.hypot(a.r, b.r), np.hypot(a.s, b.s)
    gap = a.gap * _over(a.r + a.s, r + s) + b.gap * _over(b.r + b.s, r + s)
    ax, bx, az, bz = _over(a.r, r), _over(b.r, r), _over(a.s, s), _over(b.s, s)
    sine = np.where(r < s, _over(b.gap * ax - a.gap * bx, s), _over(b.gap * az - a.gap * bz, r))
    balance = sine**2 / (1 + ax * az + bx * bz)
    return _Polar(r, s, gap, balance + ax * az * a.turn + bx * bz * b.turn)


def _dot(A: Array, B: Array) -> Array:
    return np.einsum("ij,ij->i", A, B)


def _over(top: Any, bottom: Any) -> Array:
    return top / np.where(bottom == 0, np.inf, bottom)
