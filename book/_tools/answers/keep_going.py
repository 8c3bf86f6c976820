"""Lets every answer be checked, even if another has an error or an endless loop."""


def keep_going(shell: object, seconds: float = 20) -> None:
    # The page puts this file in a notebook, where any other name could meet one of the student's.
    import _thread
    import threading
    from typing import Any

    from kernel_lib.symbolic import FalseStatement, Undecided

    jupyter: Any = shell
    run = type(jupyter).run_code  # runs one statement, and returns True to end the cell

    def stop() -> None:
        print(f"Stopped after {seconds} seconds. Look for a loop that never ends.")
        _thread.interrupt_main()

    async def run_code(code: Any, result: Any = None, **options: Any) -> bool:
        if not (result and result.info.raw_cell.startswith(("# Your answer", "# Your working"))):
            return await run(jupyter, code, result, **options)
        # As in the page, an error leaves this answer unchecked, and later ones may use the rest.
        is_sound = isinstance(result.error_in_exec, FalseStatement | Undecided | None)
        if is_sound or "check" not in code.co_names:
            timer = threading.Timer(seconds, stop)
            timer.start()
            await run(jupyter, code, result, **options)
            timer.cancel()
        return False

    jupyter.run_code = run_code
