"""Arithmetic as students type it: parsed by a small grammar, and never executed.

book/_static/exercises/typed.js is the same parser for the answer boxes. It reads ``GRAMMAR``,
so the patterns here must mean the same in JavaScript.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from kernel_lib.exercises._judges import spelling
from kernel_lib.exercises._judges.exercise import Unreadable

Tree = tuple[Any, ...]  # ("number", "0.5"), ("name", "pi"), ("+", left, right), ("sqrt", inside)

GRAMMAR: dict[str, Any] = {
    "longest": 200,
    "deepest": 20,
    "before": spelling.BEFORE,
    "after": spelling.AFTER,
    "labels": spelling.LABELS,
    "blank": spelling.BLANK,
    "number": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?: ?e[+-]?[0-9]+)?",
    "label": "^[^<>≤≥]*[=≈]|^[a-zα-ω][^:]*:|^ *~",
    "binding": {"+": 1, "-": 1, "minus": 2, "*": 3, "/": 3, "^": 4},
    "constants": {"pi": math.pi, "e": math.e},
    "functions": {
        **{name: name for name in ("sqrt", "exp", "ln", "abs", "factorial")},
        **dict.fromkeys(("c", "comb", "binom", "binomial"), "C"),
        **dict.fromkeys(("frac", "dfrac", "tfrac", "fraction", "rational"), "/"),
        "log": "ln",
    },
    "replies": {
        "long": "That is too long, or too deeply nested. Work some of it out first.",
        "comma": "There is a comma in your number. Write a decimal comma as a point, as in 0.5, "
        "and leave out thousands separators.",
        "unknown": "“{}” means nothing here.",
        "gap": "A sign is missing before a number, or a number has a gap in it.",
        "unfinished": "A number or a bracket is missing, or a sign is out of place.",
        "ambiguous": "It is not clear how much of that is under the fraction bar. Add brackets, "
        "as in 1/(2 pi) or (1/2) pi.",
        "undefined": "That has no value, or is too large. Look for a division by zero, the root "
        "of a negative number or a huge power.",
        "forms": "Type a decimal, a fraction, or arithmetic such as exp(-1/2) or 3 sqrt(2).",
        "names": "The only names that may be used are pi, e, sqrt, exp, ln, abs and the binomial "
        "coefficient C(n, k). For a letter of the task, put in its value.",
    },
}
_REPLIES = GRAMMAR["replies"]


def _whole(x: float, most: int) -> int:
    if not (x.is_integer() and 0 <= x <= most):
        raise ValueError
    return int(x)


_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": math.pow,
    "minus": lambda a: -a,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "abs": abs,
    "factorial": lambda n: math.factorial(_whole(n, 170)),
    "C": lambda n, k: math.comb(_whole(n, 1000), _whole(k, 1000)),
}


def _rewrite(text: str, rules: Sequence[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


@lru_cache(1024)
def tidy(text: str) -> str:
    """One spelling for each sign: plain minus, round brackets, lower case."""
    if len(text) > GRAMMAR["longest"]:
        raise Unreadable(_REPLIES["long"])
    text = unicodedata.normalize("NFKC", _rewrite(text, GRAMMAR["before"])).lower()
    return _rewrite(text, GRAMMAR["after"]).strip(" ")


def key(name: str) -> str:
    """One spelling for a name, however it is typed."""
    return _rewrite(tidy(name), GRAMMAR["labels"])


def symbol_meant(name: str, symbols: Sequence[str]) -> str | None:
    """The one of ``symbols`` that a SymPy symbol's name stands for, as λ stands for lam."""
    spelt = (s for s in symbols if re.fullmatch(spelling.SYMBOLS.get(s, s), tidy(name)))
    return name if name in symbols else next(spelt, None)


def split(text: str) -> list[str]:
    """The entries of a list such as "(1, -1)", which may be just one."""
    if len(text) > GRAMMAR["longest"]:
        raise Unreadable(_REPLIES["long"])
    depths = np.cumsum([(c in "([{") - (c in ")]}") for c in text])
    marks = [i for i, c in enumerate(text) if c in ",;"]
    # The whole list may stand in one pair of brackets, perhaps after a name.
    outer = re.search(r"(^|=) *[(\[]", text)
    start, end = (outer.end(), len(text.rstrip(" .")) - 1) if outer else (0, 0)
    if not (start < end and depths[start:end].min() > 0 and text[end] in ")]"):
        start, end = 0, len(text)
    marks = [i for i in marks if start <= i < end and depths[i] == (start > 0)]
    # A comma between digits may be a decimal one, so any other mark comes first.
    plain = [i for i in marks if not re.fullmatch("[0-9],[0-9]", text[i - 1 : i + 2])]
    marks = plain or (marks if start or len(marks) > 1 or "." in text else [])
    edges = [start - 1, *marks, end]
    return [text[i + 1 : j] for i, j in zip(edges, edges[1:], strict=False)] if marks else [text]


class _Parser:
    """Each method reads one level of the grammar, from the loosest binding to the tightest."""

    def __init__(self, text: str, symbols: Sequence[str], advice: str) -> None:
        self.symbols = {name: name for name in GRAMMAR["constants"]}
        self.symbols |= {symbol.lower(): symbol for symbol in symbols}
        self.advice, self.depth = advice, 0
        for symbol in spelling.SYMBOLS.keys() & set(symbols):
            text = re.sub(spelling.SYMBOLS[symbol], f" {symbol} ", text)
        names = "|".join(sorted([*self.symbols, *GRAMMAR["functions"]], key=len, reverse=True))
        self.tokens = []
        for word in re.findall(f"{GRAMMAR['number']}|[a-z][a-z0-9_]*|[^ ]", text):
            # A word may be several names, as st is s times t, and may end in a number: sqrt2.
            parts = re.findall(f"{GRAMMAR['number']}|{names}|[-+*/^()!%,]", word)
            if "".join(parts) != word:
                self.refuse_name(word)
            self.tokens += parts

    def refuse(self, reply: str) -> NoReturn:
        raise Unreadable(f"{reply} {self.advice or _REPLIES['forms']}")

    def refuse_name(self, word: str) -> NoReturn:
        raise Unreadable(f"{_REPLIES['unknown'].format(word)} {self.advice or _REPLIES['names']}")

    def take(self, *wanted: str) -> str:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else ""

    def expect(self, wanted: str) -> None:
        if self.take(wanted):
            return
        if self.take(","):
            raise Unreadable(_REPLIES["comma"])
        self.refuse(_REPLIES["unfinished"])

    def whole(self) -> Tree:
        self.tokens.append("=")  # no input has one, so it can mark the end
        tree = self.sum()
        self.expect("=")
        return tree

    def sum(self) -> Tree:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = (sign, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree, sign = self.signed(), ""
        while True:
            if re.match("[a-z0-9.(]", self.tokens[0]):  # a product with no sign
                if re.match("[0-9.]", self.tokens[0]):
                    self.refuse(_REPLIES["gap"])
                if sign == "/":
                    raise Unreadable(_REPLIES["ambiguous"])
            elif not (sign := self.take("*", "/")):
                return tree
            tree = (sign or "*", tree, self.signed())

    def signed(self) -> Tree:
        if sign := self.take("+", "-"):
            return ("minus", self.nested(self.signed)) if sign == "-" else self.nested(self.signed)
        tree = self.atom()
        while mark := self.take("!", "%"):
            tree = ("factorial", tree) if mark == "!" else ("/", tree, ("number", "100"))
        return ("^", tree, self.nested(self.signed)) if self.take("^") else tree

    def atom(self) -> Tree:
        if re.match("[0-9.]", self.tokens[0]):
            return ("number", self.tokens.pop(0).replace(" ", ""))
        if symbol := self.take(*self.symbols):
            return ("name", self.symbols[symbol])
        if not (name := self.take(*GRAMMAR["functions"])):
            self.expect("(")
            tree = self.nested(self.sum)
            self.expect(")")
            return tree
        function = GRAMMAR["functions"][name]
        if function not in ("C", "/"):
            return (function, self.nested(self.atom))
        if name == "c" and self.tokens[0] != "(":  # the price C, and no binomial coefficient
            self.refuse_name("C")
        self.expect("(")
        first = self.nested(self.sum)
        if not self.take(","):  # TeX gives each argument its own brackets
            self.expect(")")
            self.expect("(")
        second = self.nested(self.sum)
        self.expect(")")
        return (function, first, second)

    def nested(self, read: Callable[[], Tree]) -> Tree:
        self.depth += 1
        if self.depth > GRAMMAR["deepest"]:
            raise Unreadable(_REPLIES["long"])
        tree = read()
        self.depth -= 1
        return tree


def parse(text: str, symbols: Sequence[str] = (), advice: str = "") -> Tree:
    """A number, or a formula in the symbols, after any leading "name ="."""
    return _Parser(re.sub(GRAMMAR["label"], "", tidy(text)), symbols, advice).whole()


def value(tree: Tree, at: Mapping[str, Any]) -> float:
    """In floating point, so that no power takes long. ``at`` may replace numbers, too."""
    kind, *parts = tree
    if kind in ("number", "name"):
        known = {**GRAMMAR["constants"], **at}
        result = float(known[parts[0]] if parts[0] in known else parts[0])
    else:
        try:
            result = float(_OPERATIONS[kind](*(value(part, at) for part in parts)))
        except (ArithmeticError, ValueError):
            result = math.nan
    if not math.isfinite(result):
        raise Unreadable(_REPLIES["undefined"])
    return result


def numbers(tree: Tree) -> Iterator[str]:
    if tree[0] == "number":
        yield tree[1]
    elif tree[0] != "name":
        for part in tree[1:]:
            yield from numbers(part)


def as_text(tree: Tree, least: int = 0) -> str:
    """The tree as text, in brackets if it binds less tightly than ``least``."""
    kind, *parts = tree
    if kind in ("number", "name"):
        return parts[0]
    if not (binding := GRAMMAR["binding"].get(kind)):
        return f"{kind}({', '.join(map(as_text, parts))})"
    if kind == "minus":
        text = f"-{as_text(parts[0], 3)}"
    elif binding == 1:
        text = f"{as_text(parts[0], 1)} {kind} {as_text(parts[1], 3)}"
    else:
        # A power beside a fraction bar is bracketed, since e^-1/2 may not be what was meant.
        left = 5 if kind == "^" or (kind, parts[0][0]) in [("/", "^"), ("*", "/")] else 2
        text = f"{as_text(parts[0], left)}{kind}{as_text(parts[1], binding + 1)}"
    return f"({text})" if binding < least else text


def figures(x: float, digits: int) -> str:
    """Rounded to significant figures, as JavaScript would: it takes a tie upwards."""
    x = float(f"{x * (1 + 1e-13):.{digits - 1}e}") + 0.0
    if x and not 1e-4 <= abs(x) < 1e9:
        return np.format_float_scientific(x, trim="-", exp_digits=1)
    return np.format_float_positional(x, trim="-")
