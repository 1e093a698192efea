"""Huit: a referee for 8 Américain. These names are the library, which needs no server, and the client of one."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from huit.client import ApiError, Client, Seat
    from huit.library import Action, Game, Refused, Ruleset, Verdict, View, verify

__all__ = ["Action", "ApiError", "Client", "Game", "Refused", "Ruleset", "Seat", "Verdict", "View", "verify"]

if not TYPE_CHECKING:  # or a type checker would let any name pass

    def __getattr__(name: str) -> object:
        """Loaded on first use, since every module of Huit is imported through this one."""
        if name not in __all__:
            raise AttributeError(f"module 'huit' has no attribute {name!r}")
        home = "huit.client" if name in ("ApiError", "Client", "Seat") else "huit.library"
        globals()[name] = getattr(import_module(home), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
