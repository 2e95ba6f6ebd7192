"""Games, boards and races for the tests that need no server."""

import json
from pathlib import Path

import msgspec

from samedeal_client import Action, Game, Race, Standing
from samedeal_client.messages import Snapshot
from samedeal_client.models import HouseRules
from samedeal_client.terminal.notation import format_action, parse_action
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


def typed(message):
    """Returns the line that makes the move in a message."""
    return format_action(msgspec.convert(message, Action))


def standing(name, state="playing", score=0, kind="person", ghost_of=None):
    unset = dict.fromkeys(["place", "time_ms", "held", "held_code"])
    return Standing(name, name, state, score=score, moves=1, kind=kind, ghost_of=ghost_of, **unset)


def race_of(game_id, standings, status="running", **fields):
    usual = {
        "code": "ACDFHJ",
        "kind": "friendly",
        "seats": len(standings),
        "time_limit": 1200,
        "ends_ms": 1_200_000,
        "host": "Host",
        "round": 1,
        "finished_rounds": 0,
        "missing": [],
        "removed": [],
        "house_rules": HouseRules(),
        "listed": False,
        "boards": "hidden",
        "open_boards": [],
        **dict.fromkeys(["first_to", "match", "tournament"]),
        **dict.fromkeys(["deal", "commitment", "grade", "daily", "rematch", "last_call"]),
        **dict.fromkeys(
            ["waiting_for_deal", "ranked", "rated", "event", "host_away", "can_end"], False
        ),
    }
    return Race(game=game_id, status=status, standings=standings, **usual | fields)


def snapshot_of(race, board=None, *, seq=0, elapsed_ms=0, deadline_ms=None):
    """As North is sent it."""
    return Snapshot(
        race,
        seq,
        board,
        elapsed_ms,
        countdown_ms=None,
        you="North",
        redeals_left=None,
        can_undo=False,
        deadline_ms=deadline_ms,
    )


DEAL, LINE = win_of("freecell")
ON_THE_KNOWN_DEAL = ("--deal", str(DEAL.get("seed") or DEAL["number"]), "--no-auto")
