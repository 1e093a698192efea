"""The Python names that the manual shows, with their arguments. Run by a release's Python, it prints them."""

import inspect
import json

import huit

# By the name that the manual's examples give to each object.
SHOWN = {
    "huit": huit.__all__,
    "huit.Game": ["from_record", "from_view"],
    "game": ["apply", "copy", "players", "rules", "seed", "status", "turn", "view", "winners"],
    "client": ["create_game", "events", "join", "request", "resume", "seat"],
    "seat": [
        *("act", "close", "entries", "proof", "receipts", "turns", "verify", "view"),
        *("game_id", "number", "public_key", "token"),
    ],
    "error": ["code", "detail", "problem", "status"],
    "rules": ["effects", "options", "pack", "points"],
    "effect": ["wild"],
    "refused": ["code", "rule"],
    "verdict": ["details", "entry", "exit_code", "reason", "sealed", "signed_throughout", "verdict"],
}
CALLED = (huit.Client, huit.Game, huit.verify)  # the other classes are only ever handed to a program


def example_of(owner):
    game = huit.Game(seed=1)
    try:
        game.apply(0, {"type": "pass"})
    except huit.Refused as error:
        refused = error
    of_rules = {"rules": game.rules, "effect": game.rules.effects["8H"], "refused": refused}
    of_client = {"client": huit.Client("http://127.0.0.1"), "seat": huit.Seat, "error": huit.ApiError(None, "", "")}
    return ({"huit": huit, "huit.Game": huit.Game, "game": game, "verdict": huit.verify({})} | of_rules | of_client)[
        owner
    ]


def arguments_of(name):
    """Each as `name`, or `name=` if it may be left out. Raises AttributeError if there is no such name."""
    owner, member = name.rsplit(".", 1)
    found = getattr(example_of(owner), member)
    if not (inspect.ismethod(found) or inspect.isfunction(found) or found in CALLED):
        return []
    return [one.name + "=" * (one.default is not one.empty) for one in inspect.signature(found).parameters.values()]


def shown():
    return [f"{owner}.{member}" for owner, members in SHOWN.items() for member in members]


if __name__ == "__main__":
    print("{\n" + ",\n".join(f'"{name}": {json.dumps(arguments_of(name))}' for name in shown()) + "\n}")
