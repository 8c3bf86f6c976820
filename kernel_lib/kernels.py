"""Kernels and their algebra. A kernel is its parameters and one formula."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernel_lib._arrays import Array, as_points, two_sets
from kernel_lib._errors import require
from kernel_lib._pairs import AllPairs, Columns, Diagonal, Pairs, SymbolicPair
from kernel_lib._parameters import Parameters

__all__ = ["RBF", "Custom", "Exp", "Kernel", "Linear", "Normalized", "Polynomial", "Sigmoid"]


@dataclass(frozen=True, repr=False)
class Kernel(Parameters, ABC):
    """k(x, z) = ⟨φ(x), φ(z)⟩, as a frozen value.

    The closure rules are operators: ``k1 + k2`` and ``k1 * k2``, whose parts are named ``left``
    and ``right``; and ``2 * k``, ``k + 1`` and ``k ** 2``, whose parts are ``kernel`` and the
    ``weight``, ``c`` or ``degree``.

    Examples
    --------
    >>> from kernel_lib import Linear
    >>> k = 2 * Linear() + (Linear() + 1) ** 2
    >>> k([[1.0], [2.0]])
    array([[ 6., 13.],
           [13., 33.]])
    >>> k.replace(right__degree=3)
    2 * Linear() + (Linear() + 1) ** 3
    """

    __array_ufunc__ = None  # so that np.float64(2) * k reaches __rmul__

    @abstractmethod
    def _formula(self, pairs: Pairs) -> Any: ...

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The matrix of k(xᵢ, zⱼ), for one point to a row. Z defaults to X."""
        X, Z = two_sets(X, Z)
        return self.against(Z)(X)

    def diag(self, X: ArrayLike) -> Array:
        """The vector of k(xᵢ, xᵢ), without the rest of the matrix."""
        return self._evaluate(Diagonal(as_points(X)))

    def expr(self, x: Any, z: Any) -> Any:
        """k(x, z) as a SymPy expression. Coordinates and parameters may be symbols."""
        return self._formula(SymbolicPair(x, z))

    @property
    def is_psd(self) -> bool:
        """Whether every Gram matrix is known to be positive semidefinite."""
        return all(part.is_psd for part in vars(self).values() if isinstance(part, Kernel))

    def __add__(self, other: "Kernel | float") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else Shifted(self, other)

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return Product(self, other) if isinstance(other, Kernel) else Scaled(other, self)

    def __pow__(self, degree: int) -> "Kernel":
        return Power(self, degree)

    __radd__, __rmul__ = __add__, __mul__

    def against(self, Z: Array, precise: bool = False) -> Callable[[Array], Array]:
        """X ↦ k(X, Z) on arrays already validated, for taking K a block of rows at a time."""
        columns = Columns(Z, precise)
        return lambda X: self._evaluate(AllPairs(X, columns))

    @classmethod
    def formula_class(cls) -> type:
        """The class that wrote the formula. A subclass with its own is another kernel."""
        return next(parent for parent in cls.__mro__ if "_formula" in vars(parent))

    def _evaluate(self, pairs: Pairs) -> Array:
        if any(getattr(value, "free_symbols", None) for value in self.get_params().values()):
            raise ValueError(f"{self} has a symbol for a parameter. Use .expr, or give a number.")
        with np.errstate(all="ignore"):
            K = self._formula(pairs)
        if not np.isfinite(K).all():
            raise ValueError(
                f"{self} overflows or is undefined on these inputs. "
                "Scale the inputs, or change the kernel."
            )
        return K


@dataclass(frozen=True, repr=False)
class Linear(Kernel):
    """k(x, z) = xᵀz, whose feature map is φ(x) = x.

    Examples
    --------
    >>> from kernel_lib import Linear
    >>> Linear()([[1, 2]], [[3, 4]])
    array([[11.]])
    """

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.dot()


@dataclass(frozen=True, repr=False)
class Polynomial(Kernel):
    """k(x, z) = (xᵀz + c)ᵖ, the polynomial kernel.

    Parameters
    ----------
    degree : int
        The whole number p ≥ 1.
    c : float
        The offset, at least 0.

    Examples
    --------
    >>> from kernel_lib import Polynomial
    >>> Polynomial(degree=2, c=1.0)([[1, 2]], [[3, 4]])
    array([[144.]])
    """

    degree: int = 2
    c: float = 1.0

    def __post_init__(self) -> None:
        _require_degree(self.degree)
        _require_offset(self.c)

    def _formula(self, pairs: Pairs) -> Any:
        return (pairs.dot() + pairs.number(self.c)) ** pairs.number(self.degree)


@dataclass(frozen=True, repr=False)
class RBF(Kernel):
    """k(x, z) = exp(−‖x − z‖² / (2σ²)), the Gaussian kernel of width ``sigma``.

    Parameters
    ----------
    sigma : float or "scale"
        The width σ > 0, in the units of x. scikit-learn's ``gamma`` is 1/(2σ²). With "scale", an
        estimator's ``fit`` sets σ² to half the sum of the variances of the columns of X.

    Examples
    --------
    >>> from kernel_lib import RBF
    >>> RBF(sigma=5.0)([[0, 0]], [[3, 4]]).round(4)
    array([[0.6065]])
    """

    sigma: float | str = 1.0

    def __post_init__(self) -> None:
        if not self.awaits_data:
            _require("sigma", self.sigma, lambda s: s > 0, 'a positive, finite number or "scale"')

    @property
    def awaits_data(self) -> bool:
        return isinstance(self.sigma, str) and self.sigma == "scale"

    def _formula(self, pairs: Pairs) -> Any:
        if self.awaits_data:
            raise ValueError(
                'RBF("scale") gets its width when an estimator is fitted. Use the fitted '
                "model's kernel_, or give sigma a number."
            )
        return pairs.math.exp(pairs.squared_distance(pairs.number(self.sigma), quick=True) / -2)


@dataclass(frozen=True, repr=False)
class Sigmoid(Kernel):
    """tanh(alpha · xᵀz + c), which looks like a kernel but in general has no feature map.

    Estimators refuse it unless they are given ``allow_indefinite=True``.

    Parameters
    ----------
    alpha, c : float
        The slope and the offset.

    Examples
    --------
    >>> from kernel_lib import Sigmoid
    >>> Sigmoid(alpha=1.0, c=0.0).is_psd
    False
    """

    alpha: float = 1.0
    c: float = 0.0

    def __post_init__(self) -> None:
        _require("alpha", self.alpha, math.isfinite, "a finite number")
        _require("c", self.c, math.isfinite, "a finite number")

    @property
    def is_psd(self) -> bool:
        return False

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.math.tanh(pairs.number(self.alpha) * pairs.dot() + pairs.number(self.c))


@dataclass(frozen=True, repr=False)
class Normalized(Kernel):
    """k(x, z) / √(k(x, x) k(z, z)), the cosine of the angle between φ(x) and φ(z).

    Where φ(x) = 0 there is no angle. That point gets a row of zeros, which keeps K
    positive semidefinite.

    Examples
    --------
    >>> from kernel_lib import Linear, Normalized
    >>> Normalized(Linear())([[3, 4], [0, 0]], [[4, 3]])
    array([[0.96],
           [0.  ]])
    """

    kernel: Kernel

    def __post_init__(self) -> None:
        require_kernels(self.kernel)

    def _formula(self, pairs: Pairs) -> Any:
        k_xx, k_zz = pairs.diagonals(self._squared_length)
        lengths = pairs.math.sqrt(k_xx) * pairs.math.sqrt(k_zz)
        return pairs.divide(self.kernel._formula(pairs), lengths)

    def _squared_length(self, pairs: Pairs) -> Any:
        k_xx = self.kernel._formula(pairs)
        if isinstance(pairs, Diagonal) and np.isinf(k_xx).any():  # dividing by it would give 0
            raise ValueError(f"{self.kernel} overflows on these inputs. Scale the inputs.")
        return k_xx


@dataclass(frozen=True, repr=False)
class Custom(Kernel):
    """k(x, z) = function(x, z), for a function of two points that returns one number.

    Parameters
    ----------
    function : callable
        It is called once for each pair, which suits small data only.
    psd : bool
        Whether it is meant to be positive semidefinite. Estimators test that on their data.
    vectorized : bool
        Call ``function(X, Z)`` for the whole matrix, which is far quicker. Each entry must depend
        on its own two points alone.

    Examples
    --------
    >>> from kernel_lib import Custom
    >>> Custom(lambda x, z: min(x[0], z[0]))([[1], [2]])
    array([[1., 1.],
           [1., 2.]])
    >>> Custom(lambda X, Z: (X @ Z.T + 1) ** 2, vectorized=True)([[1], [2]])
    array([[ 4.,  9.],
           [ 9., 25.]])
    """

    function: Callable[[Any, Any], Any]
    psd: bool = True
    vectorized: bool = False

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"Custom needs a function f(x, z), not {self.function!r}.")

    @property
    def is_psd(self) -> bool:
        return self.psd

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.apply(self.function, self.vectorized)

    def __repr__(self) -> str:
        return f"Custom({getattr(self.function, '__name__', 'function')})"


# The closure rules.


@dataclass(frozen=True, repr=False)
class Exp(Kernel):
    """exp(k(x, z)), a kernel because its series adds up powers of k with positive weights.

    Examples
    --------
    >>> from kernel_lib import Exp, Linear, Normalized
    >>> Normalized(Exp(Linear()))([[0.0]], [[1.0]]).round(4)  # the Gaussian kernel
    array([[0.6065]])
    """

    kernel: Kernel

    def __post_init__(self) -> None:
        require_kernels(self.kernel)

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.math.exp(self.kernel._formula(pairs))


@dataclass(frozen=True, repr=False)
class Scaled(Kernel):
    weight: float
    kernel: Kernel

    def __post_init__(self) -> None:
        _require("A kernel's weight", self.weight, lambda w: w > 0, "a positive, finite number")
        require_kernels(self.kernel)

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.number(self.weight) * self.kernel._formula(pairs)

    def __repr__(self) -> str:
        return f"{self.weight} * {_bracket(self.kernel, Sum, Shifted)}"


@dataclass(frozen=True, repr=False)
class Shifted(Kernel):
    kernel: Kernel
    c: float

    def __post_init__(self) -> None:
        require_kernels(self.kernel)
        _require_offset(self.c, "What is added to a kernel, unless it is a kernel,")

    def _formula(self, pairs: Pairs) -> Any:
        return self.kernel._formula(pairs) + pairs.number(self.c)

    def __repr__(self) -> str:
        return f"{self.kernel} + {self.c}"


@dataclass(frozen=True, repr=False)
class Power(Kernel):
    kernel: Kernel
    degree: int

    def __post_init__(self) -> None:
        require_kernels(self.kernel)
        _require_degree(self.degree)

    def _formula(self, pairs: Pairs) -> Any:
        return self.kernel._formula(pairs) ** pairs.number(self.degree)

    def __repr__(self) -> str:
        return f"{_bracket(self.kernel, Sum, Shifted, Product, Scaled, Power)} ** {self.degree}"


@dataclass(frozen=True, repr=False)
class _Binary(Kernel):
    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        require_kernels(self.left, self.right)


class Sum(_Binary):
    def _formula(self, pairs: Pairs) -> Any:
        return self.left._formula(pairs) + self.right._formula(pairs)

    def __repr__(self) -> str:
        return f"{self.left} + {self.right}"


class Product(_Binary):
    def _formula(self, pairs: Pairs) -> Any:
        return self.left._formula(pairs) * self.right._formula(pairs)

    def __repr__(self) -> str:
        return f"{_bracket(self.left, Sum, Shifted)} * {_bracket(self.right, Sum, Shifted)}"


_Sum, _Product, _Scaled = Sum, Product, Scaled  # their names in pickles of format 1


class KernelWarning(UserWarning):
    """A computation ran, but the kernel or the data make its result doubtful.

    Examples
    --------
    >>> from kernel_lib import KernelWarning
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", KernelWarning)  # stop at the first doubt
    """


def require_kernels(*parts: Any) -> None:
    for part in parts:
        if not isinstance(part, Kernel):
            raise ValueError(f"{part!r} is not a kernel. Use one such as RBF(), or Custom(f).")


def _require(name: str, value: Any, holds: Callable[[Any], Any], what: str) -> None:
    if not getattr(value, "free_symbols", None):  # a symbol may stand for any parameter
        require(name, value, lambda number: math.isfinite(number) and holds(number), what)


def _require_degree(p: Any) -> None:
    _require("degree", p, lambda p: p >= 1 and p == int(p), "a whole number ≥ 1")


def _require_offset(c: Any, name: str = "c") -> None:
    _require(name, c, lambda c: c >= 0, "a number ≥ 0 (below 0 there is no feature map)")


def _bracket(kernel: Kernel, *looser: type) -> str:
    return f"({kernel})" if isinstance(kernel, looser) else repr(kernel)
