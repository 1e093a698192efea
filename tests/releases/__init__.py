"""What each release stored and promised, in a folder named after its commit. A folder is never edited."""

from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/openapi.yaml"))
