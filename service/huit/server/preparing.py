"""What comes before serving: migrate the database, check the keys and presets, and log where the games are kept."""

import structlog

from huit.referee.referee import Referee
from huit.referee.startup import open_database, warnings
from huit.settings import Settings

log = structlog.get_logger()


def prepare(settings: Settings) -> None:
    with open_database(settings, create=True) as database:
        referee = Referee(settings, database)
        log.info("database_in_use", database=database.label, signing_key=referee.keyring.signer.key_id)
        for warning in warnings(settings, database):
            log.warning("check_the_settings", cause=warning)
