"""The library behind *Kernel Methods, Checked*.

``kernels``, ``feature_maps``, ``geometry``, ``clustering``, ``regression``, ``svr`` and ``svm``
hold what the chapters derive. What keeps that accurate is in ``_numerics``, and what makes it a
scikit-learn estimator is in ``_estimators``. ``dual`` solves the problem that SVR and SVC share.

The kernels need only NumPy. Whatever needs SciPy or scikit-learn loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kernel_lib.kernels import (
    RBF,
    Custom,
    Exp,
    Kernel,
    KernelWarning,
    Linear,
    Normalized,
    Polynomial,
    Sigmoid,
)

if TYPE_CHECKING:
    from kernel_lib import feature_maps, geometry
    from kernel_lib.clustering import KernelFuzzyCMeans
    from kernel_lib.regression import KernelRidge
    from kernel_lib.svm import SVC
    from kernel_lib.svr import SVR

__all__ = [
    "RBF",
    "SVC",
    "SVR",
    "Custom",
    "Exp",
    "Kernel",
    "KernelFuzzyCMeans",
    "KernelRidge",
    "KernelWarning",
    "Linear",
    "Normalized",
    "Polynomial",
    "Sigmoid",
    "feature_maps",
    "geometry",
]

_ESTIMATORS = {
    "KernelFuzzyCMeans": "clustering",
    "KernelRidge": "regression",
    "SVC": "svm",
    "SVR": "svr",
}
_AIDS = {"checks", "datasets", "exercises", "plots", "symbolic"}
_MODULES = {"feature_maps", "geometry", *_ESTIMATORS.values(), *_AIDS}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name in _ESTIMATORS:
        return getattr(import_module(f"{__name__}.{_ESTIMATORS[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES, *_ESTIMATORS})
