"""`huit export`, `huit import` and `huit tokens`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import click
import orjson

from huit import times
from huit.cli.common import file_at, games_with_progress, how_many, open_referee, tell, with_progress
from huit.cli.keys import find_app
from huit.cli.output_file import written_whole
from huit.record import export_file, files
from huit.record.seal import Json
from huit.text import BadValue, printable

if TYPE_CHECKING:
    from huit.record.game import Game
    from huit.referee.exporting import Exported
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
@click.option("--since", callback=_moment, help="Only games with an entry or a ruling since this date or instant.")
@click.option("--until", callback=_moment, help="Only games whose last entry is not after it.")
@click.option("--move", is_flag=True, help="Also the games under way, which are frozen here to go on elsewhere.")
@click.option("--unfinished", is_flag=True, help="Also a copy of the games under way, which go on here.")
def export(
    ids: tuple[str, ...],
    output: str,
    app: str | None,
    since: int | None,
    until: int | None,
    move: bool,
    unfinished: bool,
) -> None:
    """Write ended games to a file, for `huit verify` or `huit import`. Safe while serving.

    A deal brings its match's other deals. With --move or --unfinished, the file holds hidden cards. If it is
    interrupted, run it again. Exits with 1 if a damaged game had to be left out.
    """
    from huit.referee.exporting import export_games, why_still_needed
    from huit.storage.admin.export_import import Selection, count_selected

    if since is not None and until is not None and since > until:
        raise click.UsageError("--since is later than --until")
    found: Counter[str] = Counter()
    with open_referee() as referee:
        if move and referee.store.database.copied_up_to:
            raise click.ClickException(
                "this store has been copied with `huit db copy`, so its games live in the copy: move them from there, "
                "or run `huit db reopen` here if the copy will not be used"
            )
        named = [_game_named(referee, typed).game for typed in ids]
        selection = Selection(
            tuple(game.id for game in named),
            find_app(referee, app) if app is not None else None,
            since,
            until,
            unfinished or move,
        )
        for game in named:
            _check_fits(referee, game, selection)
        games = with_progress(
            export_games(referee, selection, move), count_selected(referee.store.database, selection), "Exporting"
        )
        with written_whole(output, partial(why_still_needed, referee, selection if move else None)) as file:
            try:
                export_file.write_games(file, _to_write(games, found), referee.keyring.signer)
            except BaseException:
                if move:
                    tell("The games that were frozen so far stay so. Run this again, and they are all in the file.")
                raise
    exported = f"Exported {how_many(found['ended'], 'ended game')} and {found['unfinished']} unfinished."
    click.echo(exported, err=output == "-")
    if move:
        tell(f"Frozen here: {how_many(found['frozen'], 'game')}. Import the file on one server, where they go on.")
    elif going_on := found["matches that go on"]:
        tell(f"Matches that go on, of which only the deals that have ended are in the file: {going_on}.")
    if found["frozen before"]:
        tell(
            f"Of those, an earlier run had frozen {found['frozen before']}. "
            "If a server has imported its file, import this one there, and nowhere else."
        )
    if found["moved before"]:
        tell(
            f"Left out: {how_many(found['moved before'], 'game')} that a move with other options has taken. "
            "If its file is lost, run that move again, or give the games' ids."
        )
    if found["unfinished"]:
        tell(
            "Warning: the file holds hidden cards. Whoever reads it can see every hand, and every card to come, of the "
            "games that have not ended."
        )
    sys.exit(1 if found["damaged"] else 0)


def _to_write(games: Iterable["Exported"], found: Counter[str]) -> Iterator[tuple[Json, int]]:
    for game in games:
        if game.line is not None:
            yield game.line, game.read_at
            found["ended" if game.has_ended else "unfinished"] += 1
            found["matches that go on"] += game.awaits_a_deal
            found["frozen"] += game.has_moved
            found["frozen before"] += game.had_moved
        elif game.had_moved:
            found["moved before"] += 1
        else:
            tell(f"{printable(game.game_id)}: left out, since it is damaged. See `huit db check`.")
            found["damaged"] += 1


def _check_fits(referee: "Referee", game: "Game", selection: "Selection") -> None:
    """A game that is asked for by its id is never left out in silence."""
    from huit.storage.admin.export_import import count_selected

    if not (game.ended or selection.unfinished):
        raise click.ClickException(f"game {game.id} has not ended: add --unfinished for a copy, or --move")
    if not count_selected(referee.store.database, selection._replace(ids=(game.id,))):
        raise click.ClickException(f"game {game.id} does not fit --app, --since or --until")


@click.command("import")
@click.argument("path", metavar="FILE")
@click.option("--key", "keys", multiple=True, help="Trust only this public key, as for `huit verify`. May be repeated.")
@click.option("--app", help="Give the games of every app in the file to this one: its id, or any of its keys.")
@click.option("--source-is-gone", is_flag=True, help="No other server has the games under way, so they go on here.")
def import_(path: str, keys: tuple[str, ...], app: str | None, source_is_gone: bool) -> None:
    """Verify the games that `huit export` wrote to FILE, and store all that is new in them. Safe while serving.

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
                app_id = find_app(referee, app) if app is not None else None
                importer = Importer(referee, pinned, app_id, source_is_gone)
                try:
                    for line in games_with_progress(file):
                        fates[_take(importer, line)] += 1
                finally:
                    _report(fates, importer, referee.store.database.label, source_is_gone)
    except BadValue as error:
        raise click.ClickException(f"{printable(path)}: {error}") from None
    sys.exit(1 if fates["refused"] else 0)


def _take(importer: "Importer", line: export_file.GameLine) -> str:
    if line.record is None:
        print(f"Refused {line.why and line.why.en}.")
        return "refused"
    try:
        if line.lost_its_seal:
            raise BadValue(export_file.LOST_ITS_SEAL)
        return importer.take(line.record)
    except BadValue as error:
        print(f"Refused {printable(line.record['game'][:64])}: {str(error).rstrip('.')}.")
        return "refused"


def _report(fates: Counter[str], importer: "Importer", database: str, source_is_gone: bool) -> None:
    click.echo(f"Using {database}", err=True)  # a mistyped folder would get a new database
    here = fates["already here"] + fates["lives elsewhere"]
    click.echo(
        f"Imported {how_many(fates['ended'], 'ended game')} and {fates['unfinished']} unfinished; "
        f"{here} {'was' if here == 1 else 'were'} here already, and {fates['refused']} refused."
    )
    if fates["updated"]:
        click.echo(f"Brought {how_many(fates['updated'], 'game')} up to date.")
    if fates["lives elsewhere"]:
        way_on = "If no other server has taken them, --source-is-gone makes them go on here."
        if source_is_gone:
            way_on = "This file is older than they are: use that of their last move."
        tell(f"Still frozen, having moved away from this store: {how_many(fates['lives elsewhere'], 'game')}. {way_on}")
    if frozen := len(importer.frozen_matches):
        tell(
            f"Matches that were only copied between two deals, and so are frozen here: {frozen}. "
            "Export them there with --move, or add --source-is-gone if that server will never run again."
        )
    if source_is_gone and fates["updated"] + fates["unfinished"]:
        tell("The games under way now go on here. Delete the file, so that no other server takes them too.")
    if importer.unsealed:
        tell(
            f"No trusted seal vouches for the names, notes and rulings of {how_many(importer.unsealed, 'game')}. "
            "From now on this server does, in each record that it seals."
        )
    for app_id in importer.new_apps:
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
        if saved.has_moved:
            raise click.ClickException(f"game {saved.game.id} has moved to another server: run this there")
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
