"""Kernels and their algebra. A kernel is its parameters and one formula."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kernel_lib._arrays import Array, as_points
from kernel_lib._pairs import AllPairs, Columns, Diagonal, Pairs, SymbolicPair

__all__ = ["RBF", "Custom", "Kernel", "Linear", "Normalized", "Polynomial", "Sigmoid"]


class KernelWarning(UserWarning):
    """A computation ran, but the kernel or the data make its result doubtful.

    Examples
    --------
    >>> from kernel_lib import KernelWarning
    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", KernelWarning)  # stop at the first doubt
    """


@dataclass(frozen=True, repr=False)
class Kernel(ABC):
    """k(x, z) = ⟨φ(x), φ(z)⟩, as a frozen value.

    ``k1 + k2``, ``k1 * k2`` and ``2 * k`` are kernels too. Their parts are named ``left`` and
    ``right``, or ``weight`` and ``kernel``.

    Examples
    --------
    >>> from kernel_lib import Linear, Polynomial
    >>> k = 2 * Linear() + Polynomial(degree=2, c=1.0)
    >>> k([[1.0], [2.0]])
    array([[ 6., 13.],
           [13., 33.]])
    >>> k.replace(right__degree=3)
    2 * Linear() + Polynomial(degree=3, c=1.0)
    """

    __array_ufunc__ = None  # so that np.float64(2) * k reaches __rmul__

    @abstractmethod
    def _formula(self, pairs: Pairs) -> Any: ...

    @property
    def is_psd(self) -> bool:
        """Whether every Gram matrix is known to be positive semidefinite."""
        return all(part.is_psd for part in vars(self).values() if isinstance(part, Kernel))

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The matrix of k(xᵢ, zⱼ), for one point to a row. Z defaults to X."""
        X, Z = _two_sets(X, Z)
        return self._against(Z)(X)

    def diag(self, X: ArrayLike) -> Array:
        """The vector of k(xᵢ, xᵢ), without the rest of the matrix."""
        return self._evaluate(Diagonal(as_points(X)))

    def expr(self, x: Any, z: Any) -> Any:
        """k(x, z) as a SymPy expression. Coordinates and parameters may be symbols."""
        return self._formula(SymbolicPair(x, z))

    def _leaves(self) -> list["Kernel"]:
        """The simple kernels that this one is built from."""
        parts = [part for part in vars(self).values() if isinstance(part, Kernel)]
        return [leaf for part in parts for leaf in part._leaves()] or [self]

    def _against(self, Z: Array) -> Callable[[Array], Array]:
        """X ↦ k(X, Z) on arrays already validated, for taking K a block of rows at a time."""
        columns = Columns(Z)
        return lambda X: self._evaluate(AllPairs(X, columns))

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

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with ``deep``, those of the parts too, as ``part__name``."""
        params = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        for name, part in list(params.items()):
            if deep and isinstance(part, Kernel):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters changed, named as in ``get_params``."""
        kernel = self
        for key in sorted(changes):  # a part sorts before its own parameters
            if key not in (known := kernel.get_params()):
                raise ValueError(f"{kernel} has no parameter {key!r}. It has: {list(known)}.")
            name, _, rest = key.partition("__")
            value = known[name].replace(**{rest: changes[key]}) if rest else changes[key]
            kernel = dataclasses.replace(kernel, **{name: value})
        return kernel

    def __repr__(self) -> str:
        # With str, so that a width from a NumPy grid reads 1.3 and not np.float64(1.3).
        params = ", ".join(f"{name}={value}" for name, value in self.get_params(False).items())
        return f"{type(self).__name__}({params})"

    def __sklearn_clone__(self) -> Self:
        return self

    def __add__(self, other: "Kernel") -> "Kernel":
        return _Sum(self, other)

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        return _Product(self, other) if isinstance(other, Kernel) else _Scaled(other, self)

    __rmul__ = __mul__


def _two_sets(X: ArrayLike, Z: ArrayLike | None) -> tuple[Array, Array]:
    """X and Z as points with the same features. Z defaults to X."""
    X = as_points(X)
    Z = X if Z is None else as_points(Z, "Z")
    if X.shape[1] != Z.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} columns and Z has {Z.shape[1]}. "
            "Give both the same features, one point to a row."
        )
    return X, Z


def _require(name: str, value: Any, holds: Callable[[Any], Any], what: str) -> None:
    """Refuse a parameter that is neither a symbol nor a finite number for which ``holds``."""
    if getattr(value, "free_symbols", None):
        return
    is_number = isinstance(value, Real) or getattr(value, "is_real", False)
    if not (is_number and math.isfinite(value) and holds(value)):
        raise ValueError(f"{name} must be {what}, not {value!r}.")


def _require_kernels(*parts: Any) -> None:
    for part in parts:
        if not isinstance(part, Kernel):
            raise ValueError(f"{part!r} is not a kernel. Use one such as RBF(), or Custom(f).")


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
    """k(x, z) = (xᵀz + c)ᵖ, for a whole ``degree`` p ≥ 1 and an offset c ≥ 0.

    Examples
    --------
    >>> from kernel_lib import Polynomial
    >>> Polynomial(degree=2, c=1.0)([[1, 2]], [[3, 4]])
    array([[144.]])
    """

    degree: int = 2
    c: float = 1.0

    def __post_init__(self) -> None:
        _require("degree", self.degree, lambda p: p >= 1 and p == int(p), "a whole number ≥ 1")
        _require("c", self.c, lambda c: c >= 0, "a number ≥ 0 (below 0 there is no feature map)")

    def _formula(self, pairs: Pairs) -> Any:
        return (pairs.dot() + pairs.number(self.c)) ** pairs.number(self.degree)


@dataclass(frozen=True, repr=False)
class RBF(Kernel):
    """k(x, z) = exp(−‖x − z‖² / (2σ²)), the Gaussian kernel of width ``sigma``.

    scikit-learn's ``gamma`` is 1/(2σ²).

    Examples
    --------
    >>> from kernel_lib import RBF
    >>> RBF(sigma=5.0)([[0, 0]], [[3, 4]]).round(4)
    array([[0.6065]])
    """

    sigma: float = 1.0

    def __post_init__(self) -> None:
        _require("sigma", self.sigma, lambda sigma: sigma > 0, "a positive, finite number")

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.math.exp(pairs.squared_distance(pairs.number(self.sigma)) / -2)


@dataclass(frozen=True, repr=False)
class Sigmoid(Kernel):
    """tanh(alpha · xᵀz + c), which looks like a kernel but in general has no feature map.

    Estimators refuse it unless they are given ``allow_indefinite=True``.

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
        _require_kernels(self.kernel)

    def _formula(self, pairs: Pairs) -> Any:
        k_xx, k_zz = pairs.diagonals(self._squared_length)
        lengths = pairs.math.sqrt(k_xx) * pairs.math.sqrt(k_zz)
        return pairs.divide(self.kernel._formula(pairs), lengths)

    def _squared_length(self, pairs: Pairs) -> Any:
        k_xx = self.kernel._formula(pairs)
        if isinstance(pairs, Diagonal):
            # A length that left the range of float64 would pass for φ(x) = 0. Only a Custom
            # function can truly vanish away from the origin.
            underflow = (np.abs(k_xx) < 1e-305) & pairs.X.any(axis=1)
            if any(isinstance(leaf, Custom) for leaf in self._leaves()):
                underflow &= k_xx != 0
            if underflow.any() or np.isinf(k_xx).any():
                raise ValueError(
                    f"{self.kernel} underflows or overflows on these inputs, so it cannot be "
                    "normalised. Scale the inputs."
                )
        return k_xx


@dataclass(frozen=True, repr=False)
class Custom(Kernel):
    """k(x, z) = function(x, z), for a function of two points that returns one number.

    The function is called once for each pair, so this suits small data. It is taken to be
    positive semidefinite unless ``psd=False``; ``geometry.is_psd`` can test a Gram matrix.

    Examples
    --------
    >>> from kernel_lib import Custom
    >>> Custom(lambda x, z: min(x[0], z[0]))([[1], [2]])
    array([[1., 1.],
           [1., 2.]])
    """

    function: Callable[[Any, Any], Any]
    psd: bool = True

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"Custom needs a function f(x, z), not {self.function!r}.")

    @property
    def is_psd(self) -> bool:
        return self.psd

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.apply(self.function)

    def __repr__(self) -> str:
        return f"Custom({getattr(self.function, '__name__', 'function')})"


@dataclass(frozen=True, repr=False)
class _Scaled(Kernel):
    weight: float
    kernel: Kernel

    def __post_init__(self) -> None:
        _require("A kernel's weight", self.weight, lambda w: w > 0, "a positive, finite number")
        _require_kernels(self.kernel)

    def _formula(self, pairs: Pairs) -> Any:
        return pairs.number(self.weight) * self.kernel._formula(pairs)

    def __repr__(self) -> str:
        return f"{self.weight} * {_factor(self.kernel)}"


@dataclass(frozen=True, repr=False)
class _Binary(Kernel):
    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        _require_kernels(self.left, self.right)


class _Sum(_Binary):
    def _formula(self, pairs: Pairs) -> Any:
        return self.left._formula(pairs) + self.right._formula(pairs)

    def __repr__(self) -> str:
        return f"{self.left} + {self.right}"


class _Product(_Binary):
    def _formula(self, pairs: Pairs) -> Any:
        return self.left._formula(pairs) * self.right._formula(pairs)

    def __repr__(self) -> str:
        return f"{_factor(self.left)} * {_factor(self.right)}"


def _factor(kernel: Kernel) -> str:
    return f"({kernel})" if isinstance(kernel, _Sum) else repr(kernel)
