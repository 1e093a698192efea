"""A server's sealed files, and every edit of one value that somebody without its key could make to them."""

import json
from typing import NamedTuple

from tests.harness.signing import NORTH
from tests.record.making import edited, paths

POSITION = {"hands": [["2H", "3H"], ["4H", "9C"]], "discard": ["5H"], "stock": ["KS", "QS"]}
_TWICE = "\0twice"


class Files(NamedTuple):
    record: dict
    match: dict
    export: list  # its lines


def sealed_files(server, arbiter, app):
    """Between them they have every kind of part."""
    client = server.client()
    seats = [{"name": "Zoé 🂡", "public_key": NORTH.public_key, "player": "m1"}, {"name": 'S "\\'}]
    table = client.create(seats, app, position=POSITION, metadata={"\uffe0": "a", "🂡": "b"})
    NORTH.act(table, 0, {"type": "play", "card": "2H"}).ok()
    assert table.act(1, {"type": "play", "card": "9C"}).status == 409
    table.act(1, "resign").ok()
    table.post("/disputes", {"refusal": 1, "note": "C'était\nun 9"}, 1).ok()
    ruling = {"decision": "upheld", "note": "Oui", "remedy": {"winners": [1]}}
    client.post(f"{table.path}/disputes/1-1/ruling", ruling, arbiter).ok()
    first = client.create(match={"wins": 2}).won_by(0)
    first.go_on().won_by(0)
    done = server.run("export", "-o", "-", table.id, first.id)
    lines = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    return Files(table.record(1), first.get("/match/record").ok(), lines)


def single_edits(value, chance):
    """Each is a path, and the JSON in which the value there has been changed, removed or repeated."""
    for path in paths(value):
        for change in (_changed, _removed, _repeated):

            def in_its_parent(parent, change=change, name=path[-1]):
                return change(parent, name, chance)

            result = edited(value, path[:-1], in_its_parent) if path[:-1] else in_its_parent(value)
            yield path, result


def written(value):
    return json.dumps(value).replace(json.dumps(_TWICE)[1:-1], "")


def _changed(parent, name, chance):
    old = parent[name]
    others = [None, 0, 1, True, False, "", "x", [], {}]
    if type(old) is int:
        others += [old + 1, old - 1, str(old)] * 3
    if type(old) is str and old:
        place = chance.randrange(len(old))
        others += [f"{old[:place]}{'1' if old[place] == '0' else '0'}{old[place + 1 :]}"] * 9
    return edited(parent, (name,), lambda _: chance.choice([one for one in others if repr(one) != repr(old)]))


def _removed(parent, name, chance):
    if isinstance(parent, list):
        return parent[:name] + parent[name + 1 :]
    return {other: part for other, part in parent.items() if other != name}


def _repeated(parent, name, chance):
    if isinstance(parent, list):
        return parent[: name + 1] + parent[name:]
    return parent | {name + _TWICE: parent[name]}


def unsealed(file):
    """As a release before the seal wrote it, or as anyone can make it."""
    parts = {name: part for name, part in file.items() if name != "seal"}
    return parts | {"deals": list(map(unsealed, file["deals"]))} if "deals" in file else parts
