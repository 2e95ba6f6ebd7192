"""Defines the commands that look back at a finished game."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from samedeal_client.errors import ClientError
from samedeal_client.links import parse_run_link
from samedeal_client.models import Race, Standing
from samedeal_client.records import Verdicts
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.names import find_player
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import say, sentence
from samedeal_client.terminal.ui.fullscreen import has_screen
from samedeal_client.terminal.ui.play import play
from samedeal_client.terminal.ui.replay import ReplayWindow, move_list
from samedeal_client.terminal.views.review import review_of, timed_moves
from samedeal_client.terminal.views.standings import names_in, standings_table
from samedeal_client.terminal.views.summary import deal_check
from samedeal_client.terminal.views.terms import rules_in_words
from samedeal_input import clean_number, find_link

_player_option = click.option(
    "--player", metavar="WHO", help="A name or a place.  [default: you, or the winner]"
)


@click.command()
@options.link_argument
@_player_option
@click.option(
    "--save",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write the race as JSON, for samedeal-server verify.",
)
@options.with_session
async def replay(
    session: TerminalSession, link: str, player: str | None, save: Path | None
) -> None:
    """Step through a finished race, or save it."""
    found = await session.race_at(link)
    if save:
        _save(await session.client.replay_json(found.code), save)
        return
    you = session.player_id
    fetch = partial(session.client.replay, found.code)
    chosen = _chosen(found, player or _player_in(link), you)
    first = await fetch(chosen.player)
    game = await session.game(found.game)
    if has_screen():
        await ReplayWindow(game, found, first, fetch).run()
    else:
        say(f"The moves of {names_in(found)[chosen.player]}", *move_list(first), "")
    say(f"{game.name} · {found.code}", *rules_in_words(found), *standings_table(found, you), "")
    say(*deal_check(found, found.commitment))


@click.command()
@options.link_argument
@options.with_session
async def why(session: TerminalSession, link: str) -> None:
    """Find the move that lost one of your games."""
    code = await session.follow(link)
    await session.require_profile()
    say(sentence((await session.client.analysis(code)).message))


@click.command()
@options.link_argument
@_player_option
@click.option("--moves", is_flag=True, help="Also list each move in words, with its time.")
@click.option(
    "--play-from",
    type=options.move_number,
    metavar="MOVE",
    help="Practise the position after that move instead.",
)
@options.move_options
@options.with_session
async def review(
    session: TerminalSession,
    link: str,
    player: str | None,
    moves: bool,
    play_from: int | None,
    auto: bool,
) -> None:
    """See where the time went in a finished game."""
    found = await session.race_at(link)
    chosen = _chosen(found, player or _player_in(link), session.player_id)
    game, client = await session.game(found.game), session.client
    if play_from is not None:
        await session.sign_in()
        opened = await client.practise_from(game.id, found.code, chosen.player, play_from)
        await play(session, game, opened.code, auto=auto)
        return
    reviewed = await client.review(found.code, chosen.player)
    say(f"{game.name} · {found.code} · the game of {names_in(found)[chosen.player]}")
    verdicts: Verdicts = reviewed
    if reviewed.stretches is None:
        with suppress(ClientError):  # The times are worth showing even if the solver is busy.
            verdicts = await client.verdicts(found.code, chosen.player)
    if moves:
        say("", *timed_moves(reviewed.moves, verdicts.stretches or []))
    say("", *review_of(verdicts), "")
    if not moves:
        say("--moves lists each move, and --play-from MOVE practises the position after one.")


@click.command()
@options.link_argument
@_player_option
@click.option(
    "--position",
    type=options.move_number,
    metavar="MOVE",
    help="Print only the position after that move, as --layout reads it.",
)
@options.with_session
async def notation(
    session: TerminalSession, link: str, player: str | None, position: int | None
) -> None:
    """Print a finished game as text: its layout, and its moves in standard notation."""
    found = await session.race_at(link)
    chosen = _chosen(found, player or _player_in(link), session.player_id)
    written = await session.client.notation(found.code, chosen.player, position)
    if position is None:
        say(*written.layout.splitlines(), "Moves:", *written.moves.splitlines())
    else:
        say(*written.position.splitlines())


def _player_in(text: str) -> str | None:
    if run := parse_run_link(text):
        return run[2]
    link = find_link(text)
    return link.query.get("player") if link else None


def _chosen(found: Race, who: str | None, you: str | None) -> Standing:
    if not found.standings:
        raise ClientError("nobody has played this race")
    if who is None:
        return found.standing_of(you) or found.standings[0]
    named = find_player(who, {each.player: each.name for each in found.standings})
    for each in found.standings:
        if each.player == named or (not named and each.place and each.place == clean_number(who)):
            return each
    raise ClientError(f"nobody called {who!r} played this race")


def _save(replay_json: bytes, path: Path) -> None:
    try:
        with click.open_file(path, "wb") as file:
            file.write(replay_json)
    except OSError as error:
        raise ClientError(f"cannot write {path} ({error.strerror})") from None
    if str(path) != "-":
        say(f"Saved. To check it: samedeal-server verify {path}")
