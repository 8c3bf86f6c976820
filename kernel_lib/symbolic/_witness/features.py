"""The concrete φ or k of one example."""

from typing import Any

import sympy as sp

from kernel_lib.kernels import Kernel
from kernel_lib.symbolic._failures import Undecided
from kernel_lib.symbolic._notation.nodes import Expr
from kernel_lib.symbolic._print.latex import latex
from kernel_lib.symbolic._witness.definite import is_semidefinite
from kernel_lib.symbolic._witness.example import Example, Unusable, exact

Point = tuple[Expr, ...]


class Features:
    """The author's kernel or feature map; failing those, φ(x) = (x, x², …, x^degree)."""

    def __init__(self, example: Example, kernel: Any, feature_map: Any, degree: int) -> None:
        self._example, self._kernel, self._map, self._degree = example, kernel, feature_map, degree
        self._point_size = 0  # until φ is first used
        self.is_drawn = False
        self._counts: set[int] = set()
        self._points: dict[Point, None] = {}  # all that the author's kernel has been asked about

    def of(self, x: Point) -> dict[Any, Expr]:
        """φ(x): its coordinates or, given only a kernel, the formal vector 1·φ(x)."""
        self._point_size = len(x)
        if self._kernel is not None:
            self._points[x] = None
            return {x: sp.S.One}
        values = self._mapped(x)
        self._agree(len(values))
        return {place: self._with_parameters(value, x) for place, value in enumerate(values)}

    def count(self, point_size: int) -> int:
        """The dimension of F."""
        if self._kernel is not None:
            raise ValueError("A free vector of F needs coordinates. Give phi, not k, in `at`.")
        return self._agree(len(self._mapped(_coordinates("x", point_size))))

    def kernel(self, x: Point, z: Point) -> Expr:
        value, mirrored = self._formula(x, z), self._formula(z, x)
        if (value - mirrored).expand() != 0:
            raise ValueError("The kernel in `at` is not symmetric.")
        return self._with_parameters(value, x + z)

    def require_kernel(self) -> None:
        """The prover takes k to be an inner product, so it must be one at the points in use."""
        gram = sp.Matrix([[self.kernel(x, z) for z in self._points] for x in self._points])
        if not all(entry.is_number and entry.evalf().is_real for entry in gram):
            raise Unusable("k is used at a point that is not a number, or has no value there")
        if self._points and not is_semidefinite(gram):
            raise Undecided(
                "The k in `at` is not a kernel: its Gram matrix at these points is not positive "
                "semidefinite. Give another, or write its formula in the statement."
            )

    def describe(self) -> list[str]:
        if not self._point_size:
            return []
        x, z = (_coordinates(name, self._point_size) for name in "xz")
        if self._kernel is not None:
            return [f"k(x, z) = {latex(self._formula(x, z))}"]
        if (values := self._mapped(x)) == list(x):
            return [r"\varphi(x) = x"]
        return [rf"\varphi(x) = ({', '.join(map(latex, values))})"]

    def _agree(self, count: int) -> int:
        self._counts.add(count)
        if len(self._counts) > 1:
            raise Unusable("φ is applied to points of different dimensions")
        return count

    def _mapped(self, x: Point) -> list[Expr]:
        if self._map is None:
            self.is_drawn = True
            return [entry**power for power in range(1, self._degree + 1) for entry in x]
        values = exact(self._map(_argument(x)))
        return values if isinstance(values, list) else [values]

    def _formula(self, x: Point, z: Point) -> Expr:
        if isinstance(self._kernel, Kernel):
            return exact(self._kernel.expr(list(x), list(z)))
        return exact(self._kernel(_argument(x), _argument(z)))

    def _with_parameters(self, value: Expr, point: Point) -> Expr:
        parameters = sp.ordered(value.free_symbols - sp.Tuple(*point).free_symbols)
        return value.xreplace({s: self._example.value((s,)) for s in parameters})


def _coordinates(name: str, size: int) -> Point:
    return sp.symbols(f"{name}1:{size + 1}" if size > 1 else f"{name},", real=True)


def _argument(point: Point) -> Any:
    return point[0] if len(point) == 1 else sp.Matrix(point)
