"""What is known of a kernel beyond its formula. This is the only place that looks inside one.

Every shortcut in the library asks here first. Of a kernel that has no rule nothing is known, so
it gets its plain formula everywhere.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import comb

from kernel_lib import kernels
from kernel_lib._arrays import Array
from kernel_lib._numerics import polar
from kernel_lib._numerics.polar import Polar
from kernel_lib.feature_maps import polynomial_features
from kernel_lib.kernels import Kernel

PolarForm = Callable[[Array, Array], Polar]  # of the pairs (xᵢ, zᵢ)


@dataclass(frozen=True)
class Structure:
    polar: PolarForm | None = None
    count: Callable[[int], float] = lambda d: math.inf  # of features, for points in d dimensions
    phi: Callable[[Array], Array] = np.asarray  # those features, if their count is finite
    # The kernel to fit with once X is centred, or None if centring would change the model. Under
    # xᵀz it changes only b, since Σβ = 0.
    centred: Kernel | None = None
    affine: bool = False  # k = a·xᵀz + c
    stationary: bool = False  # k depends on x − z alone
    complete: bool = False  # the features span all polynomials up to some degree
    gaussian: bool = False  # some part is an RBF
    sigma: float | None = None  # σ for a plain RBF, ∞ for a plain Linear, and None for any other

    @property
    def known(self) -> bool:
        """Whether every part has a rule, so that K is surely symmetric and semidefinite."""
        return self.polar is not None

    @property
    def linear(self) -> bool:
        return self.sigma == math.inf


def structure(kernel: Kernel) -> Structure:
    k: Any = kernel
    match kernel.formula_class():
        case kernels.Linear:
            return Structure(polar.linear, float, centred=kernel, affine=True, sigma=math.inf)
        case kernels.RBF:
            form = Structure(lambda X, Z: polar.gaussian((X - Z) / float(k.sigma)), sigma=k.sigma)
            return replace(form, centred=kernel, stationary=True, gaussian=True)
        case kernels.Polynomial:
            form = structure((kernels.Linear() + k.c) ** k.degree)
            return replace(form, phi=lambda X: polynomial_features(X, k.degree, k.c))
        case kernels.Scaled:
            a = structure(k.kernel)
            return replace(
                a,
                polar=_on(lambda p: polar.multiply(polar.constant(k.weight), p), a),
                phi=lambda X: math.sqrt(k.weight) * a.phi(X),
                centred=a.centred and k.weight * a.centred,
                sigma=None,
            )
        case kernels.Shifted:
            a, columns = structure(k.kernel), int(k.c != 0)
            return replace(
                a,
                polar=_on(lambda p: polar.add(p, polar.constant(k.c)), a),
                count=lambda d: a.count(d) + columns,
                phi=lambda X: np.c_[np.full((len(X), columns), math.sqrt(k.c)), a.phi(X)],
                complete=a.complete or (a.affine and k.c != 0),
                sigma=None,
            )
        case kernels.Sum:
            a, b = structure(k.left), structure(k.right)
            return replace(
                _built(kernel, polar.add, a, b),
                count=lambda d: a.count(d) + b.count(d),
                phi=lambda X: np.hstack([a.phi(X), b.phi(X)]),
                centred=a.centred + b.centred if a.centred and b.centred else None,
                affine=a.affine and b.affine,
            )
        case kernels.Product:
            a, b = structure(k.left), structure(k.right)
            return replace(
                _built(kernel, polar.multiply, a, b),
                count=lambda d: a.count(d) * b.count(d),
                phi=lambda X: (a.phi(X)[:, :, None] * b.phi(X)[:, None, :]).reshape(len(X), -1),
            )
        case kernels.Power:
            a, degree = structure(k.kernel), int(k.degree)
            if degree == 1:
                return replace(a, sigma=None)
            return replace(
                _built(kernel, lambda p: polar.to_power(p, degree), a),
                count=lambda d: float(np.rint(comb(a.count(d) + degree - 1, degree))),
                phi=lambda X: polynomial_features(a.phi(X), degree, 0.0),
                complete=a.complete,
            )
        case kernels.Normalized:
            a = structure(k.kernel)
            form = _built(kernel, polar.normalise, a)
            return replace(form, count=a.count, phi=lambda X: a.phi(X) / _lengths(k, X))
        case kernels.Exp:
            return _built(kernel, polar.exp, structure(k.kernel))
    return Structure()


def _built(kernel: Kernel, rule: Callable[..., Polar], *parts: Structure) -> Structure:
    """What passes from the parts to any kernel that is built from them."""
    stationary = all(part.stationary for part in parts)
    return Structure(
        _on(rule, *parts),
        centred=kernel if stationary else None,
        stationary=stationary,
        gaussian=any(part.gaussian for part in parts),
    )


def _on(rule: Callable[..., Polar], *parts: Structure) -> PolarForm | None:
    """The rule applied to the parts' polar forms, if each has one."""
    forms = [part.polar for part in parts if part.polar]
    if len(forms) < len(parts):
        return None
    return lambda X, Z: rule(*(form(X, Z) for form in forms))


def _lengths(normalized: kernels.Normalized, X: Array) -> Array:
    lengths = np.sqrt(normalized.kernel.diag(X)) * normalized.diag(X)  # which refuses an overflow
    return np.where(lengths > 0, lengths, 1.0)[:, None]
