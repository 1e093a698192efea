"""Where the migrations and seeds are: beside the source in a checkout, inside the package in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]

MIGRATIONS = _ROOT / "migrations"
SEEDS = _ROOT / "seeds"
WEB = _PACKAGE / "web"
