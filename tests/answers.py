from kernel_lib.exercises._choices import Choices
from kernel_lib.exercises._exercise import leaves
from kernel_lib.exercises._numbers import Numbers


def as_typed(exercise, mistake):
    """A mistake as a student would hand it in: its wildcards filled from the right answer."""
    if not isinstance(exercise, Numbers | Choices):
        return mistake.answer
    right = list(leaves(exercise.answer))
    return [right[i] if entry is None else entry for i, entry in enumerate(leaves(mistake.answer))]
