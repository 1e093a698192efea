"""`huit serve` for a database that is already migrated. It skips that check, which is half the cost of a start."""

import argparse

from huit.server.master import Master
from huit.settings import Settings

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["serve"])
    parser.add_argument("--port", type=int)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    Master(Settings.from_environment(), "127.0.0.1", given.port, given.workers).run()
