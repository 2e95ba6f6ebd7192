"""Adds a new game's two winning lines to `wins.json`: `python -m tests.support.record_wins GAME`"""

import json
from itertools import count, islice

import click
from msgspec.structs import replace

from samedeal_engine.actions import Move
from samedeal_engine.auto_play import safe_source
from samedeal_engine.cards import suit
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import FOUNDATIONS, GAMES
from samedeal_engine.solver.proof import prove
from tests.support.lines import WINS, WINS_FILE


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(GAMES)))
def main(game):
    if any(win["game"] == game for win in WINS):
        raise click.ClickException(f"{game} has its wins already")
    rules = GAMES[game]
    proofs = filter(None, (prove(rules, f"{number:032x}") for number in count()))
    wins = WINS + [
        {"game": game, "deal": {"seed": proven.seed}, "line": " ".join(steps(rules, proven))}
        for proven in islice(proofs, 2)
    ]
    heading, rows = WINS_FILE.read_text().splitlines()[0], ",\n".join(map(json.dumps, wins))
    WINS_FILE.write_text(f"{heading}\n{rows}\n]}}\n")


def steps(rules, proven):
    """The solver's line, with each pile named and each move of auto-play made by hand."""
    board = lay_out(rules, Deal(seed=proven.seed))
    for action in proven.line:
        while action:
            yield _written(rules, board, action) if isinstance(action, Move) else "draw"
            board = play(rules, board, replace(action, auto=False))
            source = safe_source(rules, board.piles)
            action = source and Move(source, "f", 1)


def _written(rules, board, move):
    target = move.target
    if target == "f":
        target = FOUNDATIONS[suit(board.piles[move.source][-1])]
    elif target == "c":
        target = next(cell for cell in rules.cell_piles if not board.piles[cell])
    return f"{move.source}-{target}" + (f"-{move.count}" if move.count > 1 else "")


if __name__ == "__main__":
    main()
