"""The global names that a student's code uses."""

import dis
from types import CodeType


def global_names(code: CodeType, verb: str) -> set[str]:
    """Those that the code, or a function in it, would LOAD or STORE."""
    steps = (f"{verb}_NAME", f"{verb}_GLOBAL")
    own = {step.argval for step in dis.get_instructions(code) if step.opname in steps}
    return own.union(*(global_names(c, verb) for c in code.co_consts if isinstance(c, CodeType)))
