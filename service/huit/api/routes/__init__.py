"""The operations. Importing a module registers its own."""

from huit.api.routes import disputes, games, log, rulesets, service

__all__ = ["games", "log", "disputes", "rulesets", "service"]  # noqa: RUF022 (the order of the contract)
