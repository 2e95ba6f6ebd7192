"""The daily challenge."""

from samedeal_server.game.rules import Rules
from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.routes.races import answer_with, charge_for_race

routes = Routes()


@routes.post("/api/daily/{game}", 201, 200)
async def enter_daily(call: Call, player: Player, rules: Rules) -> RaceView:
    """The caller's one ranked attempt today, the same one each time. It starts on `ready`."""
    charge_for_race(call, player)
    return await answer_with(call, *await call.site.dailies.attempt(rules.id, player))
