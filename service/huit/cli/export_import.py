"""`huit export`, `huit import` and `huit tokens`."""

import fcntl
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click
import orjson

from huit import times
from huit.cli.common import file_at, games_with_progress, open_referee, with_progress
from huit.cli.keys import find_app
from huit.record import export_file, files
from huit.text import BadValue, printable

if TYPE_CHECKING:
    from huit.record.game import Game
    from huit.referee.importing import Importer
    from huit.referee.referee import Referee
    from huit.storage.admin.export_import import Selection
    from huit.storage.saved_game import SavedGame


def _moment(context: click.Context, parameter: click.Parameter, typed: str | None) -> int | None:
    try:
        return None if typed is None else times.from_typed(typed, end_of_day=parameter.name == "until")
    except BadValue as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("ids", metavar="[GAME]...", nargs=-1)
@click.option("--output", "-o", metavar="FILE", required=True, help="Or - for standard output.")
@click.option("--app", help="Only this app's games: its id, or any of its keys.")
@click.option("--since", callback=_moment, help="Only games whose last entry is not before this date or instant.")
@click.option("--until", callback=_moment, help="Only games whose last entry is not after it.")
@click.option("--unfinished", is_flag=True, help="Also games that have not ended. The file then holds hidden cards.")
def export(
    ids: tuple[str, ...], output: str, app: str | None, since: int | None, until: int | None, unfinished: bool
) -> None:
    """Write ended games to a file, for `huit verify` or `huit import`. Safe while serving.

    A deal brings its match's other deals. Exits with 1 if a damaged game had to be left out.
    """
    from huit.referee.exporting import export_games
    from huit.storage.admin.export_import import Selection, count_selected

    if since is not None and until is not None and since > until:
        raise click.UsageError("--since is later than --until")
    found: Counter[str] = Counter()
    with open_referee() as referee:
        named = [_game_named(referee, typed).game for typed in ids]
        selection = Selection(
            tuple(game.id for game in named),
            find_app(referee, app) if app is not None else None,
            since,
            until,
            unfinished,
        )
        for game in named:
            _check_fits(referee, game, selection)
        games = with_progress(
            export_games(referee, selection), count_selected(referee.store.database, selection), "Exporting"
        )
        with written_whole(output, partial(_is_stored, referee)) as file:
            file.write(orjson.dumps(export_file.FIRST_LINE) + b"\n")
            for game_id, line, has_ended, awaits_a_deal in games:
                if line is None:
                    click.echo(f"{printable(game_id)}: left out, since it is damaged. See `huit db check`.", err=True)
                else:
                    file.write(line + b"\n")
                found["damaged" if line is None else "ended" if has_ended else "unfinished"] += 1
                found["matches that go on"] += awaits_a_deal
            file.write(orjson.dumps(export_file.last_line(found["ended"] + found["unfinished"])) + b"\n")
    click.echo(f"Exported {found['ended']} ended games and {found['unfinished']} unfinished.", err=output == "-")
    if going_on := found["matches that go on"]:
        click.echo(
            f"Matches that go on, of which only the deals that have ended are in the file: {going_on}.", err=True
        )
    if unfinished:
        click.echo(
            "Warning: with --unfinished the file holds hidden cards. Whoever reads it can see every hand, and every "
            "card to come, of the games that have not ended.",
            err=True,
        )
    sys.exit(1 if found["damaged"] else 0)


def _check_fits(referee: "Referee", game: "Game", selection: "Selection") -> None:
    """A game that is asked for by its id is never left out in silence."""
    from huit.storage.admin.export_import import count_selected

    if not (game.ended or selection.unfinished):
        raise click.ClickException(f"game {game.id} has not ended: add --unfinished to export it")
    if not count_selected(referee.store.database, selection._replace(ids=(game.id,))):
        raise click.ClickException(f"game {game.id} does not fit --app, --since or --until")


def _is_stored(referee: "Referee", game_id: str) -> bool:
    from huit.referee.referee import GAME_ID

    return bool(GAME_ID.fullmatch(game_id)) and referee.store.games.heads([game_id]).get(game_id) is not None


@click.command("import")
@click.argument("path", metavar="FILE")
@click.option("--key", "keys", multiple=True, help="Trust only this public key, as for `huit verify`. May be repeated.")
@click.option("--app", help="Give the games of every app in the file to this one: its id, or any of its keys.")
def import_(path: str, keys: tuple[str, ...], app: str | None) -> None:
    """Verify the games that `huit export` wrote to FILE, and store each one that is new. Safe while serving.

    FILE may be - for standard input. Exits with 1 if a game is refused, or if the file is damaged.
    """
    from huit.referee.importing import Importer

    try:
        pinned = [key for typed in keys for key in files.parse_keys(typed)]
    except BadValue as error:
        raise click.BadParameter(str(error), param_hint="--key") from None
    fates: Counter[str] = Counter()
    try:
        with files.opened(file_at(path)) as file:
            if not export_file.is_export(beginning := files.beginning_of(file)):
                raise BadValue(export_file.why_not_an_export(beginning))
            with open_referee(create=True) as referee:
                importer = Importer(referee, pinned, find_app(referee, app) if app is not None else None)
                try:
                    for line in games_with_progress(file):
                        fates[_take(importer, line)] += 1
                finally:
                    _report(fates, importer.new_apps, referee.store.database.label)
    except BadValue as error:
        raise click.ClickException(f"{printable(path)}: {error}") from None
    sys.exit(1 if fates["refused"] else 0)


def _take(importer: "Importer", line: export_file.GameLine) -> str:
    if line.record is None:
        print(f"Refused {line.why and line.why.en}.")
        return "refused"
    try:
        return importer.take(line.record)
    except BadValue as error:
        print(f"Refused {printable(line.record['game'][:64])}: {str(error).rstrip('.')}.")
        return "refused"


def _report(fates: Counter[str], new_apps: list[str], database: str) -> None:
    click.echo(f"Using {database}", err=True)  # a mistyped folder would get a new database
    click.echo(
        f"Imported {fates['ended']} ended games and {fates['unfinished']} unfinished; "
        f"{fates['already here']} were here already, and {fates['refused']} refused."
    )
    for app_id in new_apps:
        click.echo(f"App {app_id} is new here. To give it a key: huit keys replace {app_id}", err=True)
    if fates["unfinished"]:
        click.echo(
            "Another server's tokens do not work here. An arbiter or the game's app replaces each one, with "
            "POST /v1/games/GAME/seats/SEAT/token, or `huit tokens GAME` prints them.",
            err=True,
        )


@click.command()
@click.argument("game")
def tokens(game: str) -> None:
    """Print a GAME's seat tokens, host token and invite, as JSON, to hand out after an import or a lost secret key."""
    with open_referee() as referee:
        saved, issue = _game_named(referee, game), referee.credentials
        # In a match, an earlier deal's seat tokens may have been replaced.
        latest = referee.match_of(saved.game).games[-1] if saved.game.terms.match else saved
        seats = range(len(saved.names))
        credentials = {
            "game": saved.game.id,
            "tokens": [issue.seat_token(latest, seat) if latest.game.has_a_token(seat) else None for seat in seats],
            "host_token": issue.host_token(saved),
            "invite": issue.invite(saved) if saved.game.open_seats else None,
        }
    click.echo(orjson.dumps(credentials).decode())


def _game_named(referee: "Referee", typed: str) -> "SavedGame":
    from huit.referee.referee import GAME_ID

    game_id = typed.strip().lower()
    if GAME_ID.fullmatch(game_id) and (saved := referee.store.games.load(game_id)):
        return saved
    raise click.ClickException(f"there is no game {printable(typed[:64])}")


@contextmanager
def written_whole(output: str, is_stored: Callable[[str], bool]) -> Iterator[BinaryIO]:
    """`is_stored` says whether the store has the game of that id."""
    path = Path("/dev/stdout" if output == "-" else output)
    try:
        if output == "-" or path.is_fifo() or path.is_char_device():
            with path.open("ab") as stream:
                yield stream
            return
        if path.exists() and (why := _why_it_must_stay(path, is_stored)):
            raise click.ClickException(f"{printable(output)} {why}, so it is left as it is: name another file")
        unfinished = path.with_name(f"{path.name}.huit-part")
        with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as after Ctrl-C
            try:
                file.truncate()  # an export that was killed leaves this behind
                yield file
                file.flush()
                os.fsync(file.fileno())
                unfinished.replace(path)
            except BaseException:
                unfinished.unlink(missing_ok=True)
                raise
    except BlockingIOError:
        raise click.ClickException(f"another export is writing {printable(output)}") from None
    except OSError as error:
        raise click.ClickException(f"{printable(output)} cannot be written: {error.strerror}") from None


def _why_it_must_stay(path: Path, is_stored: Callable[[str], bool]) -> str | None:
    """An earlier export may be the only copy of games that have been purged since."""
    with path.open("rb") as earlier, suppress(BadValue):  # of a damaged one, what can be read counts
        if earlier.peek() and not export_file.is_export(earlier.peek()):
            return "exists and is no export"
        for line in export_file.read_games(earlier):
            if line.record and not is_stored(line.record["game"]):
                return f"holds game {printable(line.record['game'][:64])}, which this store does not have"
    return None
