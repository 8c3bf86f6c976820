"""A tick is about the answer that the reader has now."""

import pytest

STEPS = """const shared = storage(), { standing, stubs } = open(shared);
const said = (heading) => heading && { heading, message: "", status:
  { correct: "correct", wrong: "wrong", "too slow": "wrong" }[heading] ?? "not attempted" };
const box = (text, heading) => standing.setBox("HW1-d", [text], said(heading));
const code = (text, heading, id = "HW1-d") => standing.setCode(id, text, said(heading));
const reset = (id = "HW1-d") => code(stubs[`${id}:code`], null, id);
const above = (id, text) => code(text, null, id);
function solveWithPsi() {
  above("HW1-a", "def psi(x): return x");
  const codes = Object.fromEntries(["HW1-a", "HW1-c"].map((id) => [id, standing.codeOf(id)]));
  const basis = standing.basis(codes, { names: ["psi", "multi_indices"], from: ["HW1-a"] });
  standing.setCode("HW1-d", "psi(multi_indices)", { ...said("correct"), basis });
}
"""
AFTER_RELOAD = """; const now = open(shared).standing;
[now.state("HW1-d"), ...["box", "code"].map((part) => now.verdict(`HW1-d:${part}`)?.heading)]"""
RIGHT_BOX, RIGHT_CODE = 'box("17", "correct");', 'code("17", "correct");'
AGAIN = ["begun", None, "run this again"]

# The steps; then the state, and the headings under the box and the editor.
CASES = {
    'box("", "not attempted")': ["", "not attempted", None],
    'code(stubs["HW1-d:code"], "not attempted")': ["", None, "not attempted"],
    RIGHT_CODE + "reset()": ["", None, None],
    RIGHT_CODE + 'code("16")': ["begun", None, None],
    RIGHT_CODE + 'code("16", "wrong")': ["begun", None, "wrong"],
    RIGHT_BOX + 'box("16")': ["begun", None, None],
    RIGHT_BOX + 'code("16", "wrong")': ["begun", "replaced", "wrong"],
    RIGHT_CODE + 'box("16", "wrong")': ["begun", "wrong", "replaced"],
    RIGHT_CODE + 'box("16")': ["begun", None, "replaced"],
    RIGHT_CODE + 'box("", "not attempted")': ["solved", "not attempted", "correct"],
    'box("16", "wrong");' + RIGHT_CODE: ["solved", "replaced", "correct"],
    'code("16", "wrong");' + RIGHT_BOX + 'code("16 #")': ["solved", "correct", "replaced"],
    RIGHT_BOX + RIGHT_CODE + 'code("16")': ["begun", "replaced", None],
    RIGHT_BOX + 'code("16", "wrong"); reset()': ["solved", "correct", None],
    RIGHT_BOX + 'code("2 + 2", "not attempted")': ["solved", "correct", "not attempted"],
    RIGHT_BOX + 'code("1 / 0", "could not run that")': ["solved", "correct", "could not run that"],
    RIGHT_BOX + 'code("while 1: 0", "too slow")': ["solved", "correct", "too slow"],
    "solveWithPsi()": ["solved", None, "correct"],
    'solveWithPsi(); above("HW1-a", "def psi(x): return 0")': AGAIN,
    'solveWithPsi(); reset("HW1-a")': AGAIN,
    'solveWithPsi(); above("HW1-c", "def psi(x): return 0")': AGAIN,
    'solveWithPsi(); above("HW1-c", "n, multi_indices = 1, 2")': AGAIN,
    'solveWithPsi(); above("HW1-c", "n = psi(multi_indices(2, 2))")': ["solved", None, "correct"],
}


@pytest.mark.parametrize("steps", CASES)
def test_the_latest_answer_counts_and_only_while_it_stands(scripts, steps):
    assert scripts(["formats", "store", "standing"], STEPS + steps + AFTER_RELOAD) == CASES[steps]
