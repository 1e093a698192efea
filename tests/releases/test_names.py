"""Every Python name that a release's manual showed is still there, and takes the same arguments."""

import json
import re

import pytest

from tests.releases import HERE
from tests.releases.names import arguments_of, shown


def breaks(name, then):
    try:
        now = arguments_of(name)
    except AttributeError:
        return True
    kept = len(now) >= len(then) and all(new in (old, f"{old}=") for old, new in zip(then, now, strict=False))
    return not (kept and all(added.endswith("=") for added in now[len(then) :]))


@pytest.mark.parametrize("kept", sorted(HERE.glob("*/names.json")), ids=lambda path: path.parent.name)
def test_no_released_name_is_lost_or_takes_other_arguments(kept):
    names = json.loads(kept.read_bytes())
    assert "game.apply" in names
    assert [name for name, arguments in names.items() if breaks(name, arguments)] == []


def test_the_names_that_a_release_keeps_are_those_that_the_manual_shows():
    manual = "".join(
        (HERE.parents[1] / "docs/reference" / page).read_text("utf-8") for page in ("library.md", "clients.md")
    )
    named = set(re.findall(r"(?<![\w.(\[/])(?:huit|game|verdict|refused|client|seat)\.(?!md\b)\w+", manual))
    assert {"huit.verify", "game.apply"} <= named <= set(shown())
    assert [name for name in shown() if not re.search(rf"[.`]{name.rpartition('.')[2]}\b", manual)] == []


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("huit.gone", []),
        ("game.gone", []),
        ("game.apply", ["seat"]),
        ("game.apply", ["seat", "move"]),
        ("game.apply", ["seat", "action="]),
        ("game.apply", ["seat", "action", "more="]),
    ],
)
def test_a_planted_break_is_found(name, then):
    assert breaks(name, then)
