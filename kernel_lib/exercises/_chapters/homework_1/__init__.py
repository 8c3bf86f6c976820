"""Homework 1: the feature map of the Gaussian kernel."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from kernel_lib._arrays import Array
from kernel_lib.exercises._chapters.homework_1.count import Count
from kernel_lib.exercises._chapters.homework_1.truncated_map import Case, TruncatedMap
from kernel_lib.exercises._judges.exercise import Mistake
from kernel_lib.exercises._judges.numbers import Numbers, v

Map = Callable[[Any, float, int], Array]
Index = tuple[int, ...]


def _factorial(nu: Index) -> int:
    return math.prod(map(math.factorial, nu))


def _indices(x: Any, order: int) -> list[Index]:
    return [nu for nu in itertools.product(range(order + 1), repeat=np.size(x)) if sum(nu) <= order]


def _degrees(x: Any, order: int) -> Array:
    return np.sum(_indices(x, order), axis=1)


def _monomials(square: Callable[[Index], float]) -> Map:
    """The map whose features are (x/σ)^ν times the root of ``square(ν)``, for |ν| ≤ order."""

    def psi(x: Any, sigma: float, order: int) -> Array:
        u = (np.atleast_1d(x) / sigma).tolist()
        return np.array(
            [math.prod(map(pow, u, nu)) * square(nu) ** 0.5 for nu in _indices(x, order)]
        )

    return psi


_psi = _monomials(lambda nu: 1 / _factorial(nu))


def _gaussian(psi: Map, share: float = 0.5) -> Map:
    return lambda x, sigma, N: np.exp(-share * np.dot(x, x) / sigma**2) * psi(x, sigma, N)


_phi = _gaussian(_psi)

_NO_ROOT = (
    "Your factorials come out squared. A term of the series is a feature of x times the same "
    "feature of z, so the two must share its coefficient."
)
_NO_CROSS_TERMS = (
    "None of your features mixes two coordinates. Expand (x₁z₁ + x₂z₂)², and see which of its "
    "terms you cannot make."
)
_STRAY_TWO = (
    "Your series is that of exp(xᵀz/(2σ²)). Expand ‖x − z‖² again: what became of the 2 under it "
    "in the cross term?"
)

_IN_ONE_DIMENSION = [
    Mistake(_monomials(lambda nu: 1 / _factorial(nu) ** 2), _NO_ROOT),
    Mistake(
        lambda x, sigma, N: _psi(x, sigma**2, N),
        "The power of σ comes out twice too high. Both x and z bring their own σ to the product, "
        "so how much of it should each carry?",
    ),
    Mistake(lambda x, sigma, N: _psi(x, math.sqrt(2) * sigma, N), _STRAY_TWO),
    Mistake(
        lambda x, sigma, N: _psi(x, sigma, N)[1:],
        "At x = 0 all your features vanish, but the kernel does not. Where does the series start?",
    ),
    Mistake(
        lambda x, sigma, N: _psi(x, sigma, N - 1),
        "You stop one degree short: the highest degree that order asks for is missing. Does your "
        "range include its end?",
    ),
    Mistake(
        lambda x, sigma, N: _psi(x, sigma, N)[_degrees(x, N) == N],
        "You keep only the highest degree. The lower ones, from 0 up, are features too.",
    ),
    Mistake(
        lambda x, sigma, N: _psi(x, 1.0, N) / sigma,
        "Every feature is divided by the same σ. When xᵀz/σ² is raised to a power, what happens "
        "to its denominator?",
    ),
    Mistake(
        lambda x, sigma, N: _monomials(lambda nu: 1 / _factorial(nu) ** 2)(x, sigma**2, N),
        "Each feature carries the whole coefficient of its term. The inner product multiplies it "
        "by the same feature of z, and so uses that coefficient twice.",
    ),
    Mistake(
        lambda x, sigma, N: _psi(x, 1.0, N),
        "Your series is that of exp(xᵀz), which is right only when σ = 1. Bring σ into every term.",
    ),
    Mistake(
        _monomials(lambda nu: math.factorial(sum(nu)) / _factorial(nu)),
        "Your features add up the powers of xᵀz/σ² with equal weights. What is each power "
        "divided by in the exponential series?",
    ),
    Mistake(
        lambda x, sigma, N: _psi(np.abs(x), sigma, N),
        "Your features are the same for x and −x, but the kernel is not. Take the root of the "
        "coefficient alone, so that the powers of x keep their signs.",
    ),
]

_IN_ANY_DIMENSION = [
    *_IN_ONE_DIMENSION,
    Mistake(
        _monomials(lambda nu: 1 / math.factorial(sum(nu))),
        "This is right in one dimension, but the mixed monomials weigh too little. When "
        "(x₁z₁ + x₂z₂)² is multiplied out, how many of the products give x₁x₂z₁z₂?",
    ),
    Mistake(_monomials(lambda nu: (max(nu) == sum(nu)) / _factorial(nu)), _NO_CROSS_TERMS),
    # No cross terms again, but with a constant feature for each coordinate.
    Mistake(lambda x, sigma, N: np.hstack([_psi(xi, sigma, N) for xi in x]), _NO_CROSS_TERMS),
    # No root again, but with a feature for each ordered product.
    Mistake(_monomials(lambda nu: 1 / (_factorial(nu) * math.factorial(sum(nu)))), _NO_ROOT),
    Mistake(
        lambda x, sigma, N: _psi(np.linalg.norm(x), sigma, N),
        "Your features see only the length of x, so they give ‖x‖‖z‖ where xᵀz is needed. Expand "
        "the powers of xᵀz in coordinates.",
    ),
    Mistake(
        lambda x, sigma, N: np.ravel(
            np.column_stack([_psi(xi, sigma, N) for xi in x])[_indices(x, N), range(len(x))]
        ),
        "Each multi-index gives you a number for every coordinate, but a monomial is one number. "
        "Is an np.prod missing?",
    ),
]

_GAUSSIAN_TOO_SOON = Mistake(
    _phi,
    "These are the features of the Gaussian kernel: keep them for HW1-b. Here the kernel is "
    "exp(xᵀz/σ²) alone, with no factor in front.",
)

# No σ is 1 or 2, where some mistakes vanish or coincide.
_CASES = [
    Case(d=2, sigma=1.5, order=3),
    Case(d=3, sigma=0.75, order=4),
    Case(d=4, sigma=2.5, order=2),
    Case(d=2, sigma=0.375, order=1),
    Case(d=3, sigma=1.25, order=0),
    Case(d=2, sigma=3.0, order=6),
    Case(d=1, sigma=0.6875, order=9),
]


# The features of exp(xz/σ²) for numbers x and z, from degree 0 to order.
hw1_w = TruncatedMap(
    "HW1-w", answer=_psi, cases=[Case(1, case.sigma, case.order) for case in _CASES]
)
hw1_w.hint("Put t = xz/σ² into the exponential series, and write out the first four terms.")
hw1_w.hint(
    "Write each term as (something in x) times (the same thing in z). Each term gives one feature."
)
hw1_w.hint(
    "The term of degree 2 is x²z²/(2σ⁴). Its coefficient 1/(2σ⁴) must come out of a "
    "product of two equal factors, so each factor takes its square root."
)
hw1_w.mistakes += [*_IN_ONE_DIMENSION, _GAUSSIAN_TOO_SOON]

# The features ψ of exp(xᵀz/σ²) in d dimensions, from degree 0 to order.
hw1_a = TruncatedMap("HW1-a", answer=_psi, cases=_CASES)
hw1_a.hint(
    "Start as in the warm-up, with t = xᵀz/σ². Then expand each power of "
    "x₁z₁ + x₂z₂ + … by the multinomial theorem."
)
hw1_a.hint(
    "There is one term for each multi-index ν, so one feature for each. In its "
    "coefficient, one factorial cancels."
)
hw1_a.hint(
    "Split what is left of the coefficient evenly between x and z. With nu from multi_indices, "
    "the monomial is np.prod(x**nu) and ν! is math.prod(map(math.factorial, nu))."
)
hw1_a.mistakes += [*_IN_ANY_DIMENSION, _GAUSSIAN_TOO_SOON]

# The features φ of the Gaussian kernel, from degree 0 to order.
hw1_b = TruncatedMap("HW1-b", answer=_phi, cases=_CASES, gaussian=True)
hw1_b.hint(
    "The Gaussian kernel is a product of three factors. You have features for one of "
    "them, and each of the other two involves only one point."
)
hw1_b.hint(
    "For numbers a and b, ab⟨u, v⟩ = ⟨au, bv⟩. So φ(x) is ψ(x) times one number that depends on x."
)
hw1_b.mistake(
    _psi,
    "These are the features ψ of exp(xᵀz/σ²), as in HW1-a. They grow with x, but what "
    "must ‖φ(x)‖ be for the Gaussian kernel? A factor is missing.",
)
hw1_b.mistake(
    _gaussian(_psi, share=1),
    "The factor in front decays twice too fast. The kernel has one factor for x and "
    "one for z, and φ(x) takes only its own.",
)
hw1_b.mistake(
    lambda x, sigma, N: _psi(x, sigma, N) / np.linalg.norm(_psi(x, sigma, N)),
    "You have rescaled the truncated vector to length 1. That is a fair approximation, "
    "but not the truncated series: only the endless vector has length 1.",
)
hw1_b.mistake(
    _gaussian(_psi, share=0.25),
    "The factor in front decays half as fast as it should. It involves x alone, so "
    "there is nothing to share with z and no root to take.",
)
hw1_b.mistake(
    _gaussian(_psi, share=-0.5),
    "The factor in front grows with ‖x‖. Look at the sign of its exponent.",
)
hw1_b.mistake(
    lambda x, s, N: np.exp(-np.linalg.norm(x) / (2 * s**2)) * _psi(x, s, N),
    "The factor in front has the length of x where its square belongs.",
)
hw1_b.mistake(
    lambda x, s, N: np.exp(-np.dot(x, x) / 2 * s**2) * _psi(x, s, N),
    "The exponent in front is multiplied by σ². Python reads a / 2 * b as (a / 2) * b.",
)
hw1_b.mistake(lambda x, sigma, N: _phi(x, math.sqrt(2) * sigma, N), _STRAY_TWO)
for m in _IN_ANY_DIMENSION:
    hw1_b.mistake(_gaussian(m.answer), m.reply)

# The number of monomials of degree 0 to N in d dimensions.
hw1_c = Count(
    "HW1-c",
    answer=lambda d, order: math.comb(order + d, d),
    # Small, so that an answer that lists is told so and does not run on. d = 1 and N = 0 come
    # last, so that a known mistake is named even if its closed form divides by zero there.
    sizes=[(2, 3), (3, 2), (4, 5), (5, 3), (3, 7), (11, 1), (1, 11), (3, 0), (1, 0)],
)
hw1_c.hint(
    "Tabulate len(multi_indices(d, N)) for small d and N. Have you met these numbers in a triangle?"
)
hw1_c.hint(
    "Add one more entry to ν that takes up what is left of N. Now d + 1 whole numbers "
    "sum to exactly N."
)
hw1_c.hint(
    "Draw N dots in a row, and cut them into d + 1 groups with bars. How many places are "
    "in the row, and how many of them hold a bar?"
)
hw1_c.mistake(
    lambda d, N: math.comb(N + d - 1, N),
    "That counts the monomials of degree exactly N. The lower degrees are features too.",
)
hw1_c.mistake(
    lambda d, N: (N + 1) ** d,
    "That lets each power go up to N on its own. It is their sum that may not exceed N.",
)
hw1_c.mistake(
    lambda d, N: sum(d**j for j in range(N + 1)),
    "That counts ordered products. They make a valid feature map, but x₁x₂ and x₂x₁ are one "
    "monomial.",
)
hw1_c.mistake(
    lambda d, N: d**N,
    "That counts ordered products of exactly N coordinates. But x₁x₂ and x₂x₁ are one "
    "monomial, and the lower degrees are features too.",
)
hw1_c.mistake(lambda d, N: math.comb(N + d, d) - 1, "One is missing. Which monomial has degree 0?")
hw1_c.mistake(
    lambda d, N: math.comb(N + d - 1, d),
    "That stops one degree short. The monomials of degree N count too.",
)
hw1_c.mistake(
    lambda d, N: d * N + 1,
    "That counts the powers of single coordinates. Products such as x₁x₂ count too.",
)

# The least order N that gives the kernel to within 10⁻⁶, for points within 2σ of the origin.
hw1_d = Numbers("HW1-d", names=["N"], answer=17, exact=True)
hw1_d.hint(
    "The error is the part of the series that was left out. For given lengths of x and "
    "z, which directions make every term of it as large as it can be?"
)
hw1_d.hint(
    "The worst case is x = z on the boundary. There the kernel is 1, and xᵀz/σ² is the "
    "same number whatever d and σ are."
)
hw1_d.hint("Take d = 1, σ = 1 and x = 2, and raise the order until 1 − ‖φ(x)‖² is at most 10⁻⁶.")
hw1_d.mistake(
    18, "That order is safe, but not the least. Have you counted terms? Degrees start at 0."
)
hw1_d.mistake(
    19,
    "That order is safe, but not the least. A bound can overstate the error; at x = z "
    "you can work it out exactly.",
    when=[v[0] > 18],
)
for order in range(17):
    error = 1 - math.exp(-4) * sum(4**j / math.factorial(j) for j in range(order + 1))
    hw1_d.mistake(order, f"Too low: at x = z on the boundary, order {order} is off by {error:.3g}.")
hw1_d.mistake(-1, "An order is a whole number, 0 or more.", when=[v[0] < 18])
