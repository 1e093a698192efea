"""What comes with this Huit. The migrations and seeds are beside the source, or in a wheel inside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]

MIGRATIONS = _ROOT / "migrations"
SEEDS = _ROOT / "seeds"
WEB = _PACKAGE / "web"


def version() -> str:
    from importlib import metadata  # slow to load, and seldom needed

    return metadata.version("huit")
