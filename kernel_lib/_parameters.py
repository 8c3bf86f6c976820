"""A kernel's parameters by name, which is how scikit-learn's searches reach them."""

import dataclasses
from typing import Any, Self


@dataclasses.dataclass(frozen=True, repr=False)
class Parameters:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with ``deep``, those of the parts too, as ``part__name``."""
        params = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        for name, part in list(params.items()):
            if deep and isinstance(part, Parameters):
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
        # Numbers by str, so that a width from a NumPy grid reads 1.3 and not np.float64(1.3).
        items = self.get_params(False).items()
        params = (f"{name}={repr(v) if isinstance(v, str) else v}" for name, v in items)
        return f"{type(self).__name__}({', '.join(params)})"

    def __sklearn_clone__(self) -> Self:
        return self
