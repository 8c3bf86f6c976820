"""What the four estimators share: a kernel that can be tuned, a stored format, and a safe fit."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self, TypeVar, cast

from sklearn.base import BaseEstimator
from tqdm import tqdm

from kernel_lib._estimators import pickles
from kernel_lib._estimators.precomputed import is_precomputed
from kernel_lib.kernels import Kernel

Fit = TypeVar("Fit", bound=Callable[..., Any])


class KernelEstimator(BaseEstimator):
    kernel: Kernel | str
    kernel_: Kernel | str
    allow_indefinite: bool
    max_rows: int
    verbose: bool

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Kernels are frozen, so ``kernel__sigma`` binds a changed copy."""
        nested = [key for key in params if key.startswith("kernel__")]
        changes = {key.removeprefix("kernel__"): params.pop(key) for key in nested}
        super().set_params(**params)
        if changes:
            if not isinstance(self.kernel, Kernel):
                raise ValueError(f"kernel={self.kernel!r} has no parameters, so drop {nested}.")
            self.kernel = self.kernel.replace(**changes)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_precomputed(self.kernel)  # so a split takes columns too
        tags.input_tags.sparse = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return pickles.stamped(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(pickles.upgraded(state))


def all_or_nothing(fit: Fit) -> Fit:
    """If the fit is refused or interrupted, put back the model that was there before it."""

    @wraps(fit)
    def guarded(self: KernelEstimator, *args: Any, **options: Any) -> Any:
        before = dict(vars(self))
        try:
            return fit(self, *args, **options)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Fit, guarded)


def progress_bar(model: KernelEstimator, unit: str, total: int | None = None) -> tqdm:
    return tqdm(desc=type(model).__name__, total=total, unit=f" {unit}", disable=not model.verbose)
