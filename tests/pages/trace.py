"""Runs beside a notebook: numbers the calls that make what it displays, and sees what uses them."""

import re

import sympy as sp

import kernel_lib.exercises  # noqa: F401 (it calls the prover, which must not count as the page's)
from kernel_lib import symbolic
from kernel_lib.symbolic import Program, show
from kernel_lib.symbolic._notation import nodes
from kernel_lib.symbolic._notation.relations import Relation
from kernel_lib.symbolic._notation.vocabulary import Definition, expression
from kernel_lib.symbolic._result import relations_in

MAKERS = ("define", "relation", "Program", "prove", "certify")


class Trace:
    """``intercept(number, name, make, arguments, options)`` stands in for each call."""

    def __init__(self, intercept=lambda number, name, make, args, options: make(*args, **options)):
        self.calls, self.shown, self.unshown = [], [], []
        self._checked, self._unknowns, self._solved, self._members = set(), set(), [], {}
        self._intercept, self._above, self._is_stopped = intercept, [], False
        self._kept = [
            (symbolic, name, getattr(symbolic, name)) for name in (*MAKERS, "show", "together")
        ]
        self._kept += [(Program, "solve", Program.solve), (Definition, "_use", Definition._use)]
        for owner, name, original in self._kept:
            setattr(owner, name, self._watched(name, original))

    def stop(self):
        self._is_stopped = True  # for the names that a notebook has already imported
        for owner, name, original in self._kept:
            setattr(owner, name, original)

    def _watched(self, name, original):
        def call(*args, **options):
            if self._is_stopped:
                return original(*args, **options)
            made = record(*args, **options)
            if options.get("display") == "above":
                self._above += made.results
            return made

        def record(*args, **options):
            if name in MAKERS:
                self.calls.append(None)
                number = len(self.calls) - 1
                made = self.calls[number] = self._intercept(number, name, original, args, options)
                for result in getattr(made, "results", ()):
                    self._note(result, made.claim)
                return made
            made = original(*args, **options)
            if name == "show":
                self.shown.append(args)
            elif name == "solve":
                self._solved.append(args[0])
            elif name == "_use":
                self._members.setdefault(id(args[0]), set()).add(made)
            return made

        return call

    def _note(self, result, claim):
        """Remember all that a proof used, and any substitution that its line leaves out."""
        stated = [result.conclusion, *result.when, *relations_in(result.given)]
        sides = [sp.S(e) for relation in stated for side in relation.sides for e in side]
        parts = {part for e in (*sides, *getattr(result, "by", ())) for part in nodes.walk(e)}
        self._checked |= parts | {*stated[1:], *result.given}
        said = {letter(h) for h in result.given if isinstance(h, nodes.Defined)} | {
            letter(sides[0])
        }
        hidden = {letter(p) for p in parts if type(p) is nodes.Defined} & self._unknowns - said
        if claim and hidden:
            self.unshown.append((claim, sorted(name for name, _ in hidden)))
        self._unknowns |= {letter(p) for p in parts if not isinstance(p, nodes.Defined)} - {None}

    def origin(self, thing):
        """The number of the call that made a displayed thing. Raises if no check rests on it."""
        if hasattr(thing, "results"):
            return self._first(lambda made: thing.results[0] in getattr(made, "results", ()))
        if isinstance(thing, Program):
            J = expression(thing.objective)
            is_used = thing in self._checked or {J, getattr(J, "body", J)} & self._checked
            return self._first(lambda made: made is thing and thing in self._solved and is_used)
        if isinstance(thing, Relation):
            return self._first(lambda made: made is thing and thing in self._checked)
        thing = sp.S(thing) if isinstance(thing, sp.MatrixBase) else expression(thing)
        if type(thing) is nodes.Defined and "#" not in nodes.name_of(thing):
            return self._first(lambda made: self._defines(made, thing))
        return self._first(lambda made: thing in sides(made))

    def _defines(self, made, thing):
        members = self._members.get(id(made), {made} if isinstance(made, nodes.Defined) else set())
        return thing in members and bool(members & self._checked)

    def _first(self, is_it):
        for number, made in enumerate(self.calls):
            if is_it(made):
                return number
        raise LookupError

    def faults(self):
        """Whatever is displayed although no check rests on it, or hides a formula in its name."""
        found = [f"{claim} must be given {', '.join(names)}" for claim, names in self.unshown]
        for thing in (thing for things in list(self.shown) for thing in things):
            try:
                self.origin(thing)
            except LookupError:
                found.append(f"no check uses {show(thing)}")
        printed = [r for things in self.shown for e in things for r in getattr(e, "results", ())]
        found += [f"not in the text: {show(r)}" for r in self._above if r not in printed]
        names = {nodes.name_of(p) for p in self._checked if type(p) is nodes.Defined}
        return found + [f"{name} is a formula" for name in sorted(names) if is_formula(name)]


def sides(made):
    return [sp.S(s[0]) for r in getattr(made, "results", ()) for s in r.conclusion.sides]


def letter(e):
    """The name and the number of subscripts of an unknown, or of a definition that is like one."""
    if isinstance(e, nodes.Defined):
        return None if e.args[3] else (nodes.name_of(e), len(e.args[2]))
    if isinstance(e, sp.Indexed | nodes.Vector | sp.Symbol) and not e.is_integer:
        return nodes.name_of(e), len(nodes.subscripts_of(e))
    return None


def is_formula(name):
    """A name is typed, so it may hold no sign, factor or exponent outside its subscripts."""
    rest = re.sub(r"_(\{(\{.*?\}|[^{}])*\}|.)|#\d|\\mathbf\{[01]\}|(?<=[A-Za-z])\d+$", "", name)
    return bool(re.search(r"[-+=/\d]|\\t?frac|\\sqrt", rest))
