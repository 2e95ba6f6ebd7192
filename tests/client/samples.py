"""Games, boards and races for the tests that need no server."""

import json
from pathlib import Path

from samedeal_client import Game, Race, Standing
from samedeal_client.terminal.notation import parse_action
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.guide import how_to_play
from samedeal_engine.rules import GAMES
from samedeal_engine.view import view

WINS = json.loads((Path(__file__).parents[1] / "data" / "wins.json").read_text())["wins"]


def game_named(game_id):
    rules = GAMES[game_id]
    shape = list(rules.piles), rules.cards, rules.draw
    return Game(rules.id, rules.name, *shape, how_to_play(rules), rules.build, rules.empty_pile)


def dealt(game_id):
    return view(lay_out(GAMES[game_id], Deal(number=1)))


def win_of(game_id):
    """A deal, and the lines that win it when typed with auto-play off."""
    win = min((win for win in WINS if win["game"] == game_id), key=lambda win: len(win["line"]))
    return win["deal"], win["line"].split()


def actions_of(line):
    return [parse_action(step, auto=False) for step in line]


def standing(name, state="playing", score=0):
    return Standing(name, name, state, None, score, 1, None)


def race_of(game_id, standings, status="running", **fields):
    fields = {"deal": None, "commitment": None, **fields}
    return Race("ACDFHJ", game_id, status, len(standings), 1200, standings, **fields)


DEAL, LINE = win_of("freecell")
ON_THE_KNOWN_DEAL = ("--deal", str(DEAL.get("seed") or DEAL["number"]), "--no-auto")
