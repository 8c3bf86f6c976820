"""The many ways of typing one sign or one name, as rules that rewrite them into one.

The answer boxes apply the same rules, so a pattern must mean the same in JavaScript.
"""

import unicodedata

_VULGAR = {c: unicodedata.normalize("NFKC", c).replace("⁄", "/") for c in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"}
_RAISED = "[⁰¹²³⁴-ⁿⁱʰ-ʸˡˢˣᴬ-ᵡᶛ-ᶿᐟ]"
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff"
_GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "λ": "lambda",
    "μ": "mu",
    "ξ": "xi",
    "σ": "sigma",
}
# Cyrillic and Greek letters that cannot be told from ours.
_TWINS = dict(zip("аекорстухκο", "aekopctyxko", strict=True))
_TEX_FRACTION = r"[dt]?frac ?\( ?([0-9]+) ?\) ?\( ?([0-9]+) ?\)"

BLANK = f"^[ \t\r\n\u00a0{_INVISIBLE}]*(\\.\\.\\.|…)?[ \t\r\n\u00a0]*$"

# Before Unicode's normal form, which would turn 1½ into 11/2, 5² into 52 and n₊ into n+.
BEFORE = [
    (f"[{_INVISIBLE}]", ""),
    *((f"([0-9]+) ?{c}", rf"(\1+{fraction})") for c, fraction in _VULGAR.items()),
    *((c, f"({fraction})") for c, fraction in _VULGAR.items()),
    ("([⁰¹²³⁴-⁹]+[⁄/][₀-₉])", r" \1"),
    (f"({_RAISED}+)(?!{_RAISED}|[⁄/][₀-₉])", r"^(\1)"),
    ("([₊₋])", r"_\1"),
    ("[ˆ˄‸⌃∧\u0302]", "^"),
]

# After it, and in lower case.
AFTER = [
    *_TWINS.items(),
    ("[$`'\"‘’“”]", ""),
    (r"\\[lr]?vert|∣", "|"),
    (r"\\(left|right|bigg?[lr]?|displaystyle|[,;:! ()\[\]])", " "),
    (r"\\(?:mathrm|text|operatorname) ?\{([^{}]*)\}", r" \1"),
    ("[ \t\r\n]+", " "),
    ("[\u2010-\u2015−⁃˗➖]", "-"),
    (r"[⁄∕÷⧸ᐟ]|\\div", "/"),
    (r"\\approx", "≈"),
    ("(^|[^0-9.^])0·([0-9])", r"\1 0.\2"),  # a raised decimal point
    (r"\*\*", "^"),
    (r"[×·⋅∗∙•✕✖⨯]|\\times|\\cdot|x(?= ?10\^)", "*"),
    # TeX needs no braces round one character: \frac12.
    (r"(\\[dt]?frac) ?([0-9a-z])", r"\1{\2}"),
    (r"(\\[dt]?frac ?\{[^{}]*\}) ?([0-9a-z])", r"\1{\2}"),
    (r"\\|(np|numpy|math|sp|sympy)\.", " "),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    # A bar after a sign opens, and one after a number closes. Each pass takes one level.
    *[(r"\|([^|]*[^-+*/^(| ]) *\|", r" abs(\1)")] * 3,
    ("√", " sqrt "),
    ("π", " pi "),
    ("per ?cent", "%"),
    ("! ?([0-9]+)", r"!(\1)"),  # 3!4! is a product
    (r"(\.[0-9]*?)([0-9])\2+\.\.\.", r"\1" + r"\2" * 17),  # 0.66... recurs
    (r"([0-9)a-zα-ω%])\.+ *$", r"\1"),
    (r"(^|[^0-9.^/ ]) *([0-9]+) ([0-9]+ ?/ ?[0-9]+)(?![0-9.^!])", r"\1(\2+\3)"),  # 5 7/9
    (rf"(^|[-+*(=≈:]) *([0-9]+) *{_TEX_FRACTION}(?![\^!])", r"\1(\2+\3/\4)"),  # 5\frac{7}{9}
]

# For the name before an equals sign, so that α₁, alpha_1, a[1] and \alpha_{1} are one.
LABELS = [*_GREEK.items(), ("alpha", "a"), ("[^a-z0-9]", "")]

# What else a formula's symbol may be called, after the rules above: mostly the book's own notation.
_LAMBDA = "λ|lambda_?|lamda|lam"
SYMBOLS = {
    **{name: letter for letter, name in _GREEK.items()},
    "lambda": _LAMBDA,
    "lam": _LAMBDA,
    "penalty": _LAMBDA,
    "y_mean": r"ȳ|(?:bar|overline) ?(?:y|\(y\))|y_?bar|y_\( ?mean\)",
    "n_pos": r"n_(?:\+|\( ?(?:\+|pos)\))",
    "n_neg": r"n_(?:-|\( ?(?:-|neg)\))",
    "x1": r"x_1|x_\(1\)",
    "x2": r"x_2|x_\(2\)",
}
