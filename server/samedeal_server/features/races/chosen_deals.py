"""Turns the deal that a request names into one that a race can be played on."""

import asyncio
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from samedeal_engine.board import Board, is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation.errors import NotationError
from samedeal_engine.notation.layouts import read_layout, write_layout
from samedeal_engine.notation.likeness import matches_deal
from samedeal_engine.rules import GAMES, Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.races.queries import sealed_deals
from samedeal_server.features.replays.rules import check_replayable
from samedeal_server.race.config import MAX_MOVES
from samedeal_server.race.race import Race
from samedeal_server.race.record import actions_of


class ChosenDeal(Deal, frozen=True):
    """A deal as a person gives it: a seed in either case, or a layout in any of its forms."""

    seed: (
        Annotated[
            str, Meta(pattern=r"^\s*[0-9a-fA-F]{32}\s*$", description="32 hexadecimal digits")
        ]
        | None
    ) = None


class Branch(Struct):
    """The position of a player's game after this many of their actions."""

    code: str
    player: str
    move: Annotated[int, Meta(ge=0, le=MAX_MOVES)]


async def checked_deal(
    database: Database, rules: Rules, chosen: ChosenDeal, player_id: str
) -> Deal:
    """Returns the deal in the form in which it is stored."""
    if chosen.layout is None:
        return Deal(chosen.number, chosen.seed and chosen.seed.strip().lower())
    try:
        board = read_layout(rules, chosen.layout)
    except NotationError as fault:
        raise ApiError("bad_request", str(fault)) from None
    await check_not_sealed(database, rules, board, player_id)
    return Deal(layout=write_layout(rules, board))


async def check_not_sealed(database: Database, rules: Rules, board: Board, player_id: str) -> None:
    """Keeps anyone from practising, with hints, a deal that can still be played for a result."""
    # Hints in one game also help in another whose piles are dealt alike.
    alike = [other.id for other in GAMES.values() if other.tableau == rules.tableau]
    for game, seed in await database.read(sealed_deals, alike, player_id):
        if matches_deal(board, lay_out(GAMES[game], Deal(seed=seed))):
            raise ApiError("sealed", "this is a deal that is still being played; try it afterwards")
        await asyncio.sleep(0)  # Each comparison takes about a millisecond.


def position_in(source: Race, branch: Branch) -> Deal:
    check_replayable(source)
    seat = source.seats.get(clean_id(branch.player))
    if seat is None:
        raise ApiError("not_found", "that player had no seat in that race")
    if branch.move > seat.moves:
        raise ApiError("bad_request", f"`from.move` is past that game's {seat.moves} moves")
    played = islice(actions_of(seat.record), branch.move)
    board = Solitaire(source.rules, source.dealt, played).board
    if is_won(source.rules, board):
        raise ApiError(
            "bad_request", f"the game is won at move {branch.move}; choose an earlier one"
        )
    return Deal(layout=write_layout(source.rules, board))
