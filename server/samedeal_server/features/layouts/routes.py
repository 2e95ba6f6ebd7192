"""Tells a player how their pasted layout was read, before they play it."""

from msgspec import Struct

from samedeal_engine.deals import Deal, Layout
from samedeal_engine.notation.errors import AmbiguousLayout, NotationError, Reading
from samedeal_engine.notation.layouts import read_layout, write_layout
from samedeal_engine.solver.search import Verdict
from samedeal_engine.view import View, view
from samedeal_server.common.errors import ApiError
from samedeal_server.features.hints.service import HintService
from samedeal_server.features.races.chosen_deals import check_not_sealed
from samedeal_server.features.races.routes import charge_for_race
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes, rules_named

routes = Routes("races")


class PastedLayout(Struct):
    game: str
    layout: Layout


class CheckedLayout(Struct):
    """If the text could be read in several ways, this has only its `readings`."""

    layout: str | None
    board: View | None
    verdict: Verdict | None
    readings: list[Reading]


@routes.post("/api/layouts")
async def check_layout(
    call: Call, player: Player, body: PastedLayout, hints: HintService
) -> CheckedLayout:
    """Reads a layout, and asks the solver whether it can be won."""
    rules = rules_named(body.game)
    try:
        board = read_layout(rules, body.layout)
    except AmbiguousLayout as ambiguous:
        return CheckedLayout(None, None, None, list(ambiguous.readings))
    except NotationError as fault:
        raise ApiError("bad_request", str(fault)) from None
    charge_for_race(call, player)
    await check_not_sealed(call.database, rules, board, player.id)
    layout = write_layout(rules, board)
    verdict = await hints.verdict(rules.id, Deal(layout=layout), player, call.address)
    return CheckedLayout(layout, view(board), verdict, [])
