"""`huit verify` and `huit replay`."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from huit.api.schemas.actions import action
from huit.bundled import version
from huit.cli.main import main
from huit.record.event_words import word
from huit.rules.refusals import Refusal
from tests.harness.signing import NORTH
from tests.record.dishonest import ended, honest
from tests.record.making import edited, sealed_again

GOLDEN = Path(__file__).parents[1] / "record" / "golden" / "disputed.json"
RECORD = json.loads(GOLDEN.read_bytes())
[PUBLIC_KEY] = RECORD["keys"].values()
EDITED = edited(RECORD, ("entries", 4, "body", "action", "card"), lambda _: "7D")
UNFINISHED = RECORD | {"entries": RECORD["entries"][:6], "disputes": []}


def run(*arguments):
    result = CliRunner(env={"LC_ALL": "C"}).invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def saved(tmp_path):
    def save(content, name="record.json"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return tmp_path / name

    return save


def test_the_four_verdicts_and_their_exit_codes(saved):
    for content, code, words in [
        (RECORD, 0, "valid: entries 12, refusals 2, disputes 3"),
        (EDITED, 1, "invalid at entry 4: its hash does not match its body"),
        (b"hello", 2, "not a record: the JSON is broken at line 1"),
        (UNFINISHED, 3, "incomplete: the chain holds"),
    ]:
        exit_code, output = run("verify", saved(content))
        assert (exit_code, words in output) == (code, True), output


def test_the_output_says_when_the_key_came_from_the_file(saved):
    assert "came from the file" in run("verify", GOLDEN)[1]
    for key in (
        PUBLIC_KEY.upper(),
        saved({"keys": RECORD["keys"]}, "keys.json"),
        saved(f"{PUBLIC_KEY}\r\n".encode("utf-16"), "key"),
    ):
        code, output = run("verify", GOLDEN, "--key", key)
        assert (code, "came from the file" in output) == (0, False)
    assert run("verify", saved(sealed_again(RECORD | {"disputes": []})), "--key", PUBLIC_KEY)[0] == 1
    assert "64 hex digits" in run("verify", GOLDEN, "--key", next(iter(RECORD["keys"])))[1]


def test_receipts_are_read_as_players_keep_them(saved):
    entry, refusal = RECORD["entries"][8] | {"private": {"cards": ["KS"]}}, RECORD["refusals"][0]
    answers = [{"game": {}, "entries": [entry]}, {"status": 409, "receipt": refusal}]
    lines = "\r\n".join(map(json.dumps, answers)).encode("utf-8-sig")
    for kept, count in [(entry, 1), ([entry, refusal], 2), (answers[0], 1), (answers, 2), (lines, 2)]:
        receipts = saved(kept, "receipts.json")
        assert json.loads(run("verify", GOLDEN, "--json", "--receipt", receipts)[1])["receipts"] == count
        assert run("verify", saved(UNFINISHED), "--receipt", receipts)[0] == 3
    code, output = run("verify", saved(RECORD | {"refusals": [], "disputes": []}), "--receipt", receipts)
    assert (code, "the file lacks: 1" in output) == (0, True)
    code, output = run("verify", GOLDEN.with_name("base.json"), "--receipt", receipts)
    assert (code, "whose record was not given" in output) == (2, True)


def test_a_disputes_unsigned_fields_may_not_contradict_its_finding(saved):
    for name, value in {"id": "1-1", "seat": 1, "game": "x", "opened_at": "", "status": "open", "ruling": None}.items():
        forged = edited(RECORD, ("disputes", 0, name), lambda _, new=value: new)
        assert "contradicts what was signed" in run("verify", saved(forged))[1]


def test_several_files_get_a_line_each_and_the_worst_exit_code(saved):
    files = [GOLDEN, saved(UNFINISHED, "a"), saved(b"[]", "b"), saved(EDITED, "c")]
    assert [run("verify", *files[:count])[0] for count in (1, 2, 3, 4)] == [0, 3, 2, 1]
    summaries = [json.loads(line) for line in run("verify", "--json", *files)[1].splitlines()]
    assert [(summary["verdict"], summary["entry"]) for summary in summaries] == [
        ("valid", None),
        ("incomplete", None),
        ("not_a_record", None),
        ("invalid", 4),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_record_saved_again_by_an_editor_verifies(saved, encoding):
    def reordered(value):
        if isinstance(value, dict):
            return {name: reordered(part) for name, part in reversed(value.items())}
        return [reordered(part) for part in value] if isinstance(value, list) else value

    text = json.dumps(reordered(RECORD | {"names": ["Nord-Ouest é", None]}), indent=4, ensure_ascii=False)
    assert run("verify", saved(f"{text}\n".replace("\n", "\r\n").encode(encoding)))[0] == 0


def test_any_other_file_is_not_a_record_and_says_why(saved, tmp_path):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(32 * 1024 * 1024 + 1)
    for path, cause in [(tmp_path / "absent", "No such file"), (tmp_path, "directory"), (huge, "32 MB")]:
        assert (run("verify", path)[0], cause in run("verify", path)[1]) == (2, True)
    later = edited(RECORD, ("entries", 0, "body", "action", "engine"), lambda _: 4)
    for content, cause in [
        (b" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n", "not valid UTF-8"),
        (b"[" * 100_000, "nested"),
        (GOLDEN.read_bytes()[:2000], "broken at line"),
        (GOLDEN.read_bytes().replace(b'"seat":0,', b'"seat":1,"seat":0,', 1), "twice"),
        ({"entries": RECORD["entries"], "has_more": False}, "--key"),
        ({name: part for name, part in RECORD.items() if name != "format"}, '"format"'),
        ({"code": "game_not_found", "detail": ""}, "error from the server"),
        (RECORD | {"format": 4}, "format 4"),
        ({"format": 2, "deals": []}, "match/record"),
        ({"format": 2, "deals": [RECORD, []]}, "deal 2"),
        (RECORD | {"entries": []}, "no entries"),
        (sealed_again(later), f"upgrade Huit to a version later than {version()}"),
    ]:
        code, output = run("verify", saved(content))
        assert (code, "not a record" in output, cause in output) == (2, True, True), output


def test_verify_reads_a_pipe_and_loads_no_server_or_database():
    program = (
        "import sys; sys.modules.update(flask=None, sqlalchemy=None, gevent=None); from huit.__main__ import run; run()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "verify", "-"], input=GOLDEN.read_bytes(), capture_output=True
    )
    assert (done.returncode, done.stdout[:8]) == (0, b"-: valid")


def test_replay_tells_the_game_in_either_language():
    code, english = run("replay", GOLDEN)
    assert code == 0
    for line in (
        "South (1) plays 8S and asks for clubs. The penalty of 2 is dropped.",
        "Refused to North (0): play JC ply=0 (card_not_playable).",
        "South (1) calls Contre-carte on North (0).",
        "North (0) ← KS",
        "[arbiter] The token of South (1) is replaced.",
        "North (0) resigns. The game is won by South (1).",
    ):
        assert line in english
    french = run("replay", GOLDEN, "--lang", "fr")[1]
    for line in (
        "South (1) joue le 8 de pique et demande trèfle.",
        "Refusé à North (0) : jouer le valet de trèfle au coup 0 (carte injouable).",
        "North (0) ← R♠",
    ):
        assert line in french
    for path in GOLDEN.parent.iterdir():
        assert "{" not in run("replay", path)[1]  # every event has its sentence
        french = run("replay", path, "--lang", "fr")[1] + run("replay", path, "--lang", "fr", "--at", 0)[1]
        assert not re.search(r"\b((10|[2-9JQKA])[CDHS]|JK)\b", french)


def test_every_refusal_and_every_action_has_french_words():
    codes = {refusal.code for refusal in Refusal} | set(action().variants)
    assert [code for code in codes if word(code).say("fr") == code or word(code).en != code] == []


SHORT_OF_MEMORY = """
import resource, sys
from huit.cli.main import main

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 20_000_000,) * 2)
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on memory")
@pytest.mark.parametrize("command", [["verify"], ["replay"], ["verify", GOLDEN, "--receipt"]])
def test_too_little_memory_gives_a_message_and_no_verdict(saved, command):
    large = saved(RECORD | {"entries": RECORD["entries"] * 2000})
    done = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY, *command, large], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (4, "")
    assert done.stderr == "Error: no verdict, because there is not enough memory.\n"


def test_no_other_failure_of_the_command_passes_for_a_verdict(monkeypatch):
    gone, output = os.pipe()
    os.close(gone)
    done = subprocess.run([sys.executable, "-m", "huit", "verify", GOLDEN], stdout=output, stderr=subprocess.PIPE)
    assert (done.returncode, b"the output cannot be written" in done.stderr) == (4, True)
    for more in ([], ["--key", "zz"]):
        command = [sys.executable, "-u", "-m", "huit", "verify", GOLDEN, *more]
        assert subprocess.run(command, stdout=output, stderr=output).returncode == 4
    os.close(output)
    unloadable = "import sys; sys.modules['orjson'] = None; from huit.__main__ import run; run()"
    assert subprocess.run([sys.executable, "-c", unloadable, "verify", GOLDEN], capture_output=True).returncode == 4
    for failure in (KeyboardInterrupt, ZeroDivisionError):
        monkeypatch.setattr("huit.cli.verify.conclude", Mock(side_effect=failure))
        assert run("verify", GOLDEN)[0] == 4


def test_replay_at_shows_the_whole_table():
    lines = run("replay", GOLDEN, "--at", 2)[1].splitlines()
    assert lines[:5] == [
        "After entry 2, ply 1:",
        "  North (0): 7C JC 2H",
        "  South (1) (to play): 3C 4S 8S",
        "  Discard, top last: 9D 5H AH",
        "  Stock, top first: KS",
    ]
    assert "ends at entry 11" in run("replay", GOLDEN, "--at", 12)[1]


def test_replay_goes_only_as_far_as_the_record_holds_and_keeps_names_harmless(saved):
    code, output = run("replay", saved(EDITED | {"names": ["\x1b[2J\nX", "{seat}"]}))
    assert (code, "plays 8S" in output, "7D" in output, "\x1b" in output) == (1, True, False, False)
    assert "\\x1b[2J\\nX (0) plays AH" in output
    code, output = run("replay", saved(UNFINISHED), "--at", 2)
    assert (code, "cannot be shown" in output) == (3, True)


def test_many_files_get_a_progress_bar_on_a_terminal():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "huit", "verify", "--json", *[GOLDEN] * 12]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"12/12" in shown
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["valid"] * 12


def test_both_commands_say_who_signed_and_take_a_players_key(saved):
    signed, norths = saved(ended(honest())), f"0={NORTH.public_key}"
    assert "A player's key came from the file" in run("verify", signed)[1]
    code, line = run("verify", signed, "--seat-key", f" 0 = {NORTH.public_key.upper()}")
    assert code == 0
    assert "Seat 0 signed throughout, with 8a88e3dd… (signatures: 3, covering up to entry 4). It has no" in line
    assert json.loads(run("verify", signed, "--json", "--seat-key", norths)[1])["signed_throughout"] == [0]
    for command in ("verify", "replay"):
        code, output = run(command, signed, "--seat-key", f"1={NORTH.public_key}")
        assert (code, "invalid at entry 0: seat 1 never had the key that you pinned" in output) == (1, True)
        for typed in (NORTH.public_key, norths[:-1], f"north={NORTH.public_key}"):
            code, output = run(command, signed, "--seat-key", typed)
            assert (code, "give a seat, 0 to 9" in output) == (2, True)
    story = run("replay", signed)[1]
    assert f"Seat 0 signs its moves, with the key {NORTH.public_key}." in story
    assert ("[signed] Seat 0 plays 2H" in story, "] Seat 1 plays 4H" in story) == (True, False)
