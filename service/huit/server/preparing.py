"""What comes before serving: migrate the database, check the keys and presets, and log where the games are kept."""

import sys

import structlog

from huit.logs import configure_logs
from huit.referee.opening import explained, open_database, warnings
from huit.referee.referee import Referee
from huit.server import stderr
from huit.settings import CannotStart, Settings

log = structlog.get_logger()


def prepare(settings: Settings) -> None:
    with open_database(settings, create=True) as database:
        referee = Referee(settings, database)
        log.info("database_in_use", database=database.label, signing_key=referee.keyring.signer.key_id)
        for warning in warnings(settings, database):
            log.warning("check_the_settings", cause=warning)


def main() -> None:
    stderr.make_lossy()
    configure_logs()
    try:
        with explained(settings := Settings.from_environment()):
            prepare(settings)
    except CannotStart as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
