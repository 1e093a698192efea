"""The `huit` command's entry point. It imports nothing that could fail before it can say so."""

import sys


def run() -> None:
    try:
        from huit.cli import main
    except (MemoryError, ImportError, OSError) as error:
        # Python's own exit code would be 1, which from `huit verify` means an invalid record.
        print(f"Error: Huit cannot be loaded, perhaps for want of memory: {error!r}", file=sys.stderr)
        sys.exit(4)
    main(prog_name="huit")
