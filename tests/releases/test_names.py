"""Every Python name that a release offered is still there, and takes the same arguments."""

import json

import pytest

from tests.releases import RELEASES
from tests.releases.names import arguments_of


def breaks(name, then):
    try:
        now = arguments_of(name)
    except (ImportError, AttributeError):
        return True
    kept = len(now) >= len(then) and all(new in (old, f"{old}=") for old, new in zip(then, now, strict=False))
    return not (kept and all(added.endswith("=") for added in now[len(then) :]))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_no_released_name_is_lost_or_takes_other_arguments(release):
    names = json.loads((release / "names.json").read_bytes())
    assert "huit.rules.engine:apply" in names
    assert [name for name, arguments in names.items() if breaks(name, arguments)] == []


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("huit.rules.gone:apply", []),
        ("huit.rules.table:Table.gone", []),
        ("huit.rules.view:view", ["rules", "position"]),
        ("huit.rules.view:view", ["rules", "position", "player"]),
        ("huit.rules.view:view", ["rules", "position", "seat="]),
        ("huit.rules.view:view", ["rules", "position", "seat", "more="]),
    ],
)
def test_a_planted_break_is_found(name, then):
    assert breaks(name, then)
