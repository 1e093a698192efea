"""The operations. Importing a module registers its own."""

from huit.api.routes import disputes, games, log, matches, rulesets, service, tables

__all__ = ["games", "tables", "matches", "log", "disputes", "rulesets", "service"]  # noqa: RUF022 (the order of the contract)
