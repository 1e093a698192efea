"""The `huit` command's entry point."""

import atexit
import gc
import os
import sys

from huit.cli import NO_VERDICT


def run() -> None:
    # A third of a command's time would go on looking for garbage among what it imports, as it starts and as it exits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        _load_and_run()
    except Exception:
        try:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(NO_VERDICT)  # even if standard error is what failed


def _load_and_run() -> None:
    try:
        from huit.cli.main import main
    except Exception as error:  # short of memory, a library fails to load in many ways
        print(f"Error: Huit cannot be loaded, perhaps for want of memory: {error!r}", file=sys.stderr)
        sys.exit(NO_VERDICT)
    main(prog_name="huit")


if __name__ == "__main__":
    run()
