from kernel_lib.exercises._judges.choices import Choices
from kernel_lib.exercises._judges.numbers import Numbers
from kernel_lib.exercises._judges.reading import leaves


def as_typed(exercise, mistake):
    """A mistake as a student would hand it in: its wildcards filled from the right answer."""
    if not isinstance(exercise, Numbers | Choices):
        return mistake.answer
    right = list(leaves(exercise.answer))
    return [right[i] if entry is None else entry for i, entry in enumerate(leaves(mistake.answer))]


# What students type, and what they mean by it.
READABLE = {
    **dict.fromkeys(
        ["0.9", ".9", " 9 / 10 ", "9E−1", "−9/–10", "(9/10)", "90%", "90 percent"], 0.9
    ),
    **dict.fromkeys(
        ["9÷10", "9×10^-1", "9 x 10⁻¹", "０．９", "\u200b0.9\u00a0", "'0.9'", "9/10."], 0.9
    ),
    **dict.fromkeys([r"$\frac{9}{10}$", "sp.Rational(9, 10)", "⁹⁄₁₀", "cos θ = 18/20 ≈ 0.9"], 0.9),
    **dict.fromkeys(
        ["exp(-25/18)", "e^(-25/18)", "e**{—25/18}", "Exp[‑25/18]"], 0.24935220877729622
    ),
    **dict.fromkeys(["2√2", "2 sqrt(2)", "2*np.sqrt(2)", "2sqrt2", "2^1.5", "√(8)"], 8**0.5),
    **dict.fromkeys(["-1 1/2", "−1½", "-1 ½", "1 - 2 1/2", "-3/2", "3*-½", "+-1.5"], -1.5),
    **dict.fromkeys(["C(7,3)", "7!/(3!4!)", "7!/(3! * 4!)", r"\binom{7}{3}", "(2+3)(3+4)"], 35),
    **dict.fromkeys([r"-1\frac{1}{2}", r"-1\,\tfrac12", r"1 - 2 \dfrac{1}2", r"-\frac3{2}"], -1.5),
    **dict.fromkeys(["|−3|", "|1 - 4|", r"\left|-3\right|", r"\lvert -3 \rvert", "∣-3∣"], 3),
    **dict.fromkeys(
        ["||-1| - 4|", "|1 - |-4||", "|-1||3|", "3|-1|", "|-1| + |-2|", "|2|^2 - 1"], 3
    ),
    **dict.fromkeys(["2ˆ3", "2⌃3", "2＾3", "4∙2", "4✕2", r"16 \div 2", "2⁽¹⁺²⁾", "64¹ᐟ²"], 8),
    **dict.fromkeys(
        ["0·25", "\u202a0.25\u202c", r"\(0.25\)", r"25\%", "k: 1/4", r"k \approx .25"], 0.25
    ),
    **dict.fromkeys([r"\mathrm{e}^{2}", "\u0435^2", "ℯ²", r"\exp\bigl(2\bigr)"], 7.38905609893065),
    r"2^2\frac{1}{2}": 2,
    r"1.5\frac{1}{3}": 0.5,
    "2·3": 6,
    "1/½": 2,
    "5²": 25,
    "-2^2": -4,
    "2^3^2": 512,
    "(2^3)^2": 64,
    "8/4/2": 1,
    "8-4-2": 2,
    "8-(4-2)": 6,
    "1/2*4": 2,
    "√4/8": 0.25,
    "2π": 6.283185307179586,
    "2e": 5.43656365691809,
    "ln(e^3)": 3,
    "0.66...": 2 / 3,
    "5.777…": 52 / 9,
    "0.249...": 0.249,
}

# What has no one meaning, and a word from the reply.
UNREADABLE = {
    **dict.fromkeys(["0,8", "30,000", "(1,5)/2"], "comma"),
    **dict.fromkeys(["1 1", "30 000", "1.2.3", "1.5 1/2", "2^3 1/2"], "gap"),
    **dict.fromkeys(["1/2pi", "1/2√2", "7!/3!4!", "6/2(1+2)"], "fraction bar"),
    **dict.fromkeys(["(1+2", "1+2)", "3+", "sqrt", "()", "x =", "2***3", "C(7)"], "missing"),
    **dict.fromkeys(
        ["1/0", "sqrt(-1)", "(-8)^(1/3)", "1e999", "9^9^9^9", "999!", "½!"], "no value"
    ),
    **dict.fromkeys(["9" * 5000, "(" * 50 + "1" + ")" * 50, "-" * 99 + "1"], "too long"),
    **dict.fromkeys(
        ["N>=17", "nan", "inf", "eleven", "<img src=x>", "constructor", "😀"], "nothing"
    ),
    **dict.fromkeys(["C", "2C", "-c/2", "lam", "λ", "ε", "x + 1"], "names that may be used"),
    "|3": "nothing",
    "__import__('os').getcwd()": "nothing",
}
