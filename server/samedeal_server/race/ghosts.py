"""Plays the seat of a ghost, which replays a person's recorded run or a solver's win.

A ghost's seat has a whole record from the start, its `script`, which is copied into the seat's own
record as race time reaches each entry.
"""

from random import Random
from typing import Final

from samedeal_engine.board import Board
from samedeal_engine.rules import Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_server.race.config import MAX_MOVES
from samedeal_server.race.points import par_ms
from samedeal_server.race.record import (
    best_score,
    first_entries,
    pack_entry,
    unpack_line,
    unpack_record,
)
from samedeal_server.race.seat import Player, Seat

GHOST_SEAT: Final = 1
_GHOST_ID: Final = "ghost"


def ghost_seat(of: str | None, script: bytes) -> Seat:
    """Returns the seat for the ghost of the person named `of`, or for a bot if that is None."""
    player = Player(_GHOST_ID, "Bot" if of is None else f"Ghost of {of}")
    return Seat(
        GHOST_SEAT,
        player,
        "ready",
        kind="bot" if of is None else "ghost",
        ghost_of=of,
        script=script,
    )


def bot_script(rules: Rules, dealt: Board, packed_line: bytes) -> bytes:
    """Turns a solver's line into a record that takes about par, with a person's uneven pauses."""
    game, pace = Solitaire(rules, dealt), Random(packed_line)
    script, at_ms = bytearray(), 0
    for action in unpack_line(packed_line):
        at_ms += round(par_ms([action]) * pace.triangular(0.3, 2.1, 0.6))
        game.apply(action)
        script += pack_entry(at_ms, action, game.board.cards_home)
    return bytes(script)


def follow_script(seat: Seat, rules: Rules, elapsed_ms: float) -> None:
    """Plays the script up to `elapsed_ms`. Frequent calls do not read an entry more often."""
    played = first_entries(memoryview(seat.script)[len(seat.record) :], elapsed_ms)
    seat.record += played
    score, score_ms = best_score(played, seat.score)
    if score > seat.score:
        seat.score, seat.score_ms = score, score_ms
    if seat.score == rules.cards:
        seat.state = "won"
    elif len(seat.record) == len(seat.script):
        seat.state = "timed_out" if seat.moves == MAX_MOVES else "resigned"
    elif elapsed_ms >= seat.next_change_ms:
        for entry in unpack_record(memoryview(seat.script)[len(seat.record) :]):
            seat.next_change_ms = entry.at_ms
            if entry.score > seat.score:
                break
