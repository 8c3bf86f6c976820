"""The exercises of "Check your own derivation"."""

from sympy import IndexedBase, Sum, symbols

from kernel_lib.exercises._chapters.own_derivation.derivation import Derivation, Inequality
from kernel_lib.symbolic import K, derivative, integers, norm2, phi, relation
from kernel_lib.symbolic._notation import nodes

n, i, j, l = integers("n i j l")
a, x, y = map(IndexedBase, "axy")
C, lam = symbols("C lambda")
each_i, each_j = (i, 1, n), (j, 1, n)

# The sum of the squared distances between all pairs of feature vectors, from K alone.
diagonal, whole = Sum(K[i, i], each_i), Sum(K[i, j], each_i, each_j)
own_a = Derivation(
    "OWN-a",
    lhs=Sum(norm2(phi(x[i]) - phi(x[j])), each_i, each_j),
    answer=2 * n * diagonal - 2 * whole,
    worked_out=(nodes.Phi,),
    unfinished="That still has φ in it. Expand the squared distance into entries of K.",
)
own_a.hint("One squared distance is K[i, i] - 2 * K[i, j] + K[j, j].")
own_a.hint("A term with no j in it is added up n times by the sum over j.")
own_a.mistake(2 * diagonal - 2 * whole, "K[i, i] has no j in it, but the sum over j repeats it.")
own_a.mistake(2 * n * diagonal - whole, "The cross term of a square comes twice.")
own_a.mistake(n * diagonal - whole, "That counts each pair once. The sum has (i, j) and (j, i).")
own_a.mistake(2 * n**2 - 2 * whole, "That takes K[i, i] to be 1, which few kernels promise.")

# The derivative by a[l] of a squared error with a penalty on the coefficients.
miss = y[i] - Sum(K[i, j] * a[j], each_j)
pull = Sum(K[i, l] * miss, each_i)
own_b = Derivation(
    "OWN-b",
    lhs=derivative(Sum(miss**2, each_i) + lam * Sum(a[i] ** 2, each_i), a[l]),
    answer=2 * lam * a[l] - 2 * pull,
    worked_out=(nodes.Partial,),
    unfinished="That still has a derivative in it. Work it out, with the chain rule.",
)
own_b.hint("Every one of the n squares holds a[l], so the sum over i stays.")
own_b.hint("Inside square i, only the term with j = l holds a[l]. Its derivative is -K[i, l].")
own_b.mistake(2 * lam * a[l] + 2 * pull, "The chain rule brings a minus from inside the square.")
own_b.mistake(lam * a[l] - pull, "The derivative of a square has a factor 2.")
own_b.mistake(-2 * pull, "The penalty depends on a[l] too.")
own_b.mistake(
    2 * lam * Sum(K[l, j] * a[j], each_j) - 2 * pull,
    "That is for ridge's penalty. This one has no K in it.",
)
own_b.mistake(
    2 * lam * Sum(a[i], each_i) - 2 * pull, "Only one term of the penalty depends on a[l]."
)

# A certificate that C Σ a[i] ≥ Σ a[i]² when every a[i] lies between 0 and C.
own_c = Inequality(
    "OWN-c",
    larger=C * Sum(a[i], each_i),
    smaller=Sum(a[i] ** 2, each_i),
    given=[relation(0, "<=", a[i], "<=", C, each=each_i)],
    answer=[Sum(a[i] * (C - a[i]), each_i)],
)
own_c.hint("Write the left side less the right as one sum over i.")
own_c.hint("Factorise its term. The hypothesis gives the sign of each factor.")
own_c.mistake(
    [Sum(C * a[i] - a[i] ** 2, each_i)],
    "Your terms add up, but a difference shows no sign. Factorise it, inside one sum.",
)
own_c.mistake([Sum(a[i] * (a[i] - C), each_i)], "That is the smaller side less the larger.")
