"""What to do when a test needs a program that is not installed."""

import os
import shutil

import pytest


def missing(what, how):
    """Skip with a line that says how to get it. In CI nothing may be missing."""
    message = f"{what} is not installed: {how}"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(*names, how):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None) or missing(names[0], how)
