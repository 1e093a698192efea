"""`huit`, for a database that is already prepared: `serve` skips that step, which is half the cost of a start."""

from importlib import import_module

from huit.launcher import run

if __name__ == "__main__":
    import_module("huit.cli.serve").prepare_apart = lambda: None
    run()
