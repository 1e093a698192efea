"""`huit`, for a database that is already migrated: `serve` skips that check, which is half the cost of a start."""

from unittest.mock import patch

from huit.launcher import run

if __name__ == "__main__":
    with patch("huit.cli.serve.prepare_apart"):
        run()
