"""Deals with a known way to win."""

import json
from functools import cache
from itertools import cycle
from pathlib import Path

import msgspec

from samedeal_engine.actions import Draw, Move
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES, ProvenDeal

WINS_FILE = Path(__file__).parents[1] / "data" / "wins.json"
WINS = json.loads(WINS_FILE.read_text())["wins"]


def winning_line(game, which=0):
    """A deal, as `POST /api/races` takes it, and messages without `seq` that win it."""
    win = [win for win in WINS if win["game"] == game][which]
    return win["deal"], [_message(step) for step in win["line"].split()]


def first_score(line):
    """How many of its messages it takes to send a card home."""
    return next(n for n, step in enumerate(line, 1) if step.get("to", "").startswith("f"))


def _message(step):
    if step == "draw":
        return {"type": "draw"}
    source, target, count = [*step.split("-"), 1][:3]
    return {"type": "move", "from": source, "to": target, "count": int(count)}


class KnownDeals:
    """Stands in for the solver: each game's two known wins, in turn, under each grade in turn."""

    def __init__(self):
        self._turns = {game: zip(cycle((0, 1)), cycle(GRADES), strict=False) for game in GAMES}

    async def prove(self, game):
        return self.next_deal(game)

    def next_deal(self, game):
        which, grade = next(self._turns[game])
        return _proven(game, which, grade)

    async def close(self):
        pass


@cache
def _proven(game, which, grade):
    deal, line = winning_line(game, which)
    return ProvenDeal(game, deal["seed"], grade, msgspec.convert(line, list[Move | Draw]))
