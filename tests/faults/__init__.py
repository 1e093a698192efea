"""Real processes under load, and what is done to them. Each test ends with the same audit."""

import os

LONG = os.environ.get("HUIT_FAULTS") == "long"
