"""The operations. Importing a module registers its own."""

from huit.api.routes import apps, disputes, games, log, matches, rulesets, service, tables

__all__ = ["games", "tables", "matches", "log", "disputes", "apps", "rulesets", "service"]  # noqa: RUF022 (the order of the contract)
