"""Making what has been written outlast a power cut."""

import os
from pathlib import Path


def sync(path: Path) -> None:
    """A file's contents, or a folder's list of names. A file that was created or renamed needs its folder synced."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
