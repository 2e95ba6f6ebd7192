"""Hints from lines that are already found. The race's room keeps those, so all nodes share them."""

from msgspec import Struct

from samedeal_engine.actions import Draw, Move
from samedeal_engine.solver.hinted_lines import HintedLines
from samedeal_engine.solver.search import Verdict
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player


class SeatHint(Struct):
    verdict: Verdict
    action: Move | Draw | None
    seq: int
    """The player's last action when they asked."""


def known_hint(race: Race, player: Player, lines: HintedLines) -> SeatHint | None:
    """Returns None unless the player has given up the record and is on one of the lines."""
    seat = race.seats.get(player.id)
    if not lines or seat is None or seat.state != "playing":
        return None
    action = lines.next_action(race.rules, race.game_of(seat).board)
    return SeatHint("winnable", action, seat.moves) if action else None
