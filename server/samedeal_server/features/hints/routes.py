"""Routes for hints and for the analysis of a lost game."""

from samedeal_engine.solver.advice import Analysis
from samedeal_server.features.hints.service import HintService
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.rooms.hints import SeatHint
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("advice")


@routes.post("/api/races/{code}/hint")
async def ask_for_hint(call: Call, player: Player, code: str, hints: HintService) -> SeatHint:
    """Returns the next action of a win, in solo practice. It forgoes records and opens the deal."""
    return await hints.hint(code, player, call.address)


@routes.get("/api/races/{code}/analysis")
async def show_analysis(call: Call, player: Player, race: Race, hints: HintService) -> Analysis:
    """Finds the move after which the caller's lost game could not be won, once the deal is open."""
    return await hints.analysis(race, player, call.address)
