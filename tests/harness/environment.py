"""The environment of the processes that tests start."""

import os


def clean_environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HUIT_")}
    inherited.pop("DATABASE_URL", None)
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling the source again would slow each of many starts
    return inherited | {"LC_ALL": "C.UTF-8"} | {name: str(value) for name, value in settings.items() if value}
