"""The command `samedeal-bot`."""

import re
import runpy
import statistics
import sys
import time
import traceback
from pathlib import Path
from typing import cast

import click

from samedeal_bots.runner import Bot, BotFault, play_deal
from samedeal_engine.deals import LAST_NUMBER
from samedeal_engine.rules import GAMES
from samedeal_input import clean_number, clean_word

_MAX_LISTED = 20


def _numbers(_context: click.Context, _option: click.Parameter, text: str) -> range:
    ends = [clean_number(end) or 0 for end in re.split(r"[-–:]|\.\.", text, maxsplit=1)]
    first, last = ends[0], ends[-1]
    if not 1 <= first <= last <= LAST_NUMBER:
        raise click.BadParameter(f"give a number or a range, as in 1-100, from 1 to {LAST_NUMBER}")
    return range(first, last + 1)


def _game(_context: click.Context, _argument: click.Parameter, text: str) -> str:
    for rules in GAMES.values():
        if clean_word(text) in (clean_word(rules.id), clean_word(rules.name)):
            return rules.id
    raise click.BadParameter(f"there is no game {text!r}; try {', '.join(GAMES)}")


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("game", default="freecell", callback=_game)
@click.option("--deals", default="1-100", callback=_numbers, help="The deals, by number.")
@click.option("--function", default="choose", help="The name of the bot's function in FILE.")
def main(file: Path, game: str, deals: range, function: str) -> None:
    """Plays deals with the bot in FILE, with no server, and reports its wins and moves.

    GAME is FreeCell unless you name another.

    The function is called as choose(game, board, redeals_left) until the game is won. It returns a
    list of actions to play, or an empty one to give up.
    """
    bot, started = _load(file, function), time.monotonic()
    wins: list[int] = []
    not_won: list[int] = []
    with click.progressbar(
        deals,
        label=GAMES[game].name,
        show_pos=True,
        item_show_func=lambda _: f"{len(wins)} won",
        file=sys.stderr,
    ) as numbers:
        for number in numbers:
            try:
                played = play_deal(bot, game, number)
            except BotFault as fault:
                raise click.ClickException(_explained(fault, number)) from None
            except KeyboardInterrupt as interrupt:
                click.echo(f"\nStopped in deal {number}, at:\n{_trace(interrupt)}", err=True)
                _report(wins, not_won, time.monotonic() - started)
                sys.exit(130)
            if played.won:
                wins.append(played.moves)
            else:
                not_won.append(number)
    _report(wins, not_won, time.monotonic() - started)


def _load(file: Path, function: str) -> Bot:
    sys.path.insert(0, str(file.resolve().parent))  # A bot may import its neighbours.
    try:
        names = runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        raise click.ClickException(f"{file} could not be loaded:\n{_trace(error)}") from None
    if not callable(names.get(function)):
        raise click.ClickException(f"{file} has no function {function}; name it with --function")
    return cast(Bot, names[function])


def _explained(fault: BotFault, number: int) -> str:
    trace = f"{_trace(fault.__cause__)}\n\n" if fault.__cause__ else ""
    return (
        f"in deal {number}, at move {fault.game.moves + 1}, the bot {fault}\n\n"
        f"{trace}The position was:\n{fault.game.layout.rstrip()}"
    )


def _trace(error: BaseException) -> str:
    """Returns the traceback without the frames that only led to the bot's code."""
    trace = traceback.TracebackException.from_exception(error)
    ours = (str(Path(__file__).parent), "<frozen runpy>")
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
    return "".join(trace.format()).rstrip()


def _report(wins: list[int], not_won: list[int], seconds: float) -> None:
    if not (played := len(wins) + len(not_won)):
        return
    click.echo(f"Won {len(wins)} of {played} ({len(wins) / played:.0%}) in {seconds:.1f} s")
    if wins:
        median = statistics.median(wins)
        click.echo(f"Moves in a win: median {median:g}, fewest {min(wins)}, most {max(wins)}")
    if not_won:
        more = f" and {len(not_won) - _MAX_LISTED} more" if len(not_won) > _MAX_LISTED else ""
        click.echo(f"Not won: {', '.join(map(str, not_won[:_MAX_LISTED]))}{more}")
