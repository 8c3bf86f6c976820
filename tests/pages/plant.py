"""Plant one error in each displayed object of a notebook, in turn, and see whether a cell fails.

python -m tests.pages.plant [--seed N] [--most N] [NOTEBOOK ...]

The error goes into the object, as an author's would, so `make refresh` would print it faithfully.
Each trial is a fork of the run at the call that makes the object; the run waits for it.
"""

import argparse
import contextlib
import io
import os
import random
import signal
import sys
import warnings
from pathlib import Path

from book._tools import notebooks
from book._tools.author import equations
from kernel_lib import symbolic
from kernel_lib.symbolic._notation.vocabulary import expression, is_function
from tests.pages import errors, play, recall
from tests.pages.trace import Trace, sides

CAUGHT, CRASHED = 10, 11  # a trial's exit status


class AllTried(BaseException):
    """The rest of the notebook need not run."""


def run(cells):
    names = {"display": lambda *_: None}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell in cells:
            if cell.cell_type == "code":
                exec(cell.source, names)


def with_error(name, make, args, options, pick, side):
    """The call with one error in it. ``side`` is the only side that is displayed, if just one."""
    if name == "define":
        return make(args[0], errors.spoilt(args[1], pick))
    if name in ("relation", "Program"):
        spoil = errors.spoilt_relation if name == "relation" else errors.spoilt_program
        return spoil(make(*args, **options), pick)
    args, places = list(args), (0, len(args) - 1)
    beside_zero = any(not is_function(args[at]) and args[at] == 0 for at in places)
    places = [places[side]] if side is not None else [at for at in places if args[at] != 0]
    at = places[pick % len(places)]
    wrong = errors.spoilt(args[at], pick // 2, beside_zero)
    args[at] = wrong if wrong is not None else expression(args[at]) + 1
    return make(*args, **options)


def targets(cells):
    """For each call whose result is displayed: that result's TeX, and which side of it shows."""
    trace = Trace()
    run(cells)
    found = {}
    for thing in (thing for things in list(trace.shown) for thing in things):
        number = trace.origin(thing)
        pair = [] if hasattr(thing, "results") else sides(trace.calls[number])
        side = (
            [symbolic.show(e).latex for e in pair].index(symbolic.show(thing).latex)
            if pair
            else None
        )
        found[number] = (symbolic.show(thing).latex, side)
    trace.stop()
    return found


def plant(path, seed, most):
    """For each object tried, its TeX and the exit status of its trial."""
    cells = [*notebooks.read(path).cells, equations.printer(equations.tied_to(path))]
    found, rng = targets(cells), random.Random(seed)
    picks = {
        number: rng.randrange(10**6) for number in rng.sample(list(found), min(most, len(found)))
    }
    outcomes, parent = [], os.getpid()

    def intercept(number, name, make, args, options):
        if number in picks and os.getpid() == parent:
            if not (child := os.fork()):
                signal.alarm(300)
                return with_error(name, make, args, options, picks[number], found[number][1])
            outcomes.append((found[number][0], os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))
            if len(outcomes) == len(picks):
                raise AllTried
        return make(*args, **options)

    trace, status = Trace(intercept), 0
    try:
        with contextlib.suppress(AllTried):
            run(cells)
    except Exception as problem:
        status = CAUGHT if isinstance(problem, ValueError | AssertionError) else CRASHED
        raise
    finally:
        if os.getpid() != parent:
            os._exit(status)
    trace.stop()
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most", type=int, default=1000)
    given, missed = parser.parse_args(), 0
    recall.start()
    play.without_pixels().start()
    for path in [path.resolve() for path in given.notebooks] or notebooks.notebooks():
        outcomes = plant(path, given.seed, given.most)
        survivors = [(tex, status) for tex, status in outcomes if status != CAUGHT]
        print(
            f"{path.stem}: {len(outcomes) - len(survivors)} of {len(outcomes)} caught", flush=True
        )
        for tex, status in survivors:
            print(f"  {'missed' if status == 0 else 'no check objected, but the run broke'}: {tex}")
        missed += len(survivors)
    sys.exit(bool(missed))
