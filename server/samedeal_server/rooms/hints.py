"""Gives hints from winning lines that are already found. The room keeps them for all nodes."""

from msgspec import Struct

from samedeal_engine.actions import Draw, Move
from samedeal_engine.notation import purpose
from samedeal_engine.solver.hinted_lines import HintedLines
from samedeal_engine.solver.search import Verdict
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player


class SeatHint(Struct):
    verdict: Verdict
    action: Move | Draw | None
    seq: int
    """Holds the seq of the player's last action when they asked."""
    reason: str | None = None
    """Says what the action is good for, in words that follow "This"."""


def known_hint(race: Race, player: Player, lines: HintedLines) -> SeatHint | None:
    """Returns the next action if the player's board is on one of the lines, and otherwise None."""
    seat = race.seats.get(player.id)
    if not lines or seat is None or seat.state != "playing":
        return None
    board = race.game_of(seat).board
    if action := lines.next_action(race.rules, board):
        return SeatHint("winnable", action, seat.moves, purpose(race.rules, board, action))
    return None
