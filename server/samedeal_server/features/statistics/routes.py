"""Routes for how a player is getting on."""

from msgspec import Struct

from samedeal_engine.deals import LAST_NUMBER
from samedeal_engine.rules import Rules
from samedeal_engine.solver.proof import Grade
from samedeal_input import clean_number
from samedeal_server.common.errors import ApiError
from samedeal_server.features.players.routes import existing_player
from samedeal_server.features.statistics.deal_queries import EarlierGames, earlier_games
from samedeal_server.features.statistics.queries import WeeklyProgress, progress
from samedeal_server.race.bot_accounts import shows_figures
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("statistics")


class ProgressQuery(Struct):
    grade: Grade | None = None


@routes.get("/api/players/{id}/progress/{game}", costly=True)
async def show_progress(
    call: Call, viewer: Player | None, id: str, rules: Rules, query: ProgressQuery
) -> WeeklyProgress:
    """Returns a player's runs of wins in a game, and their wins and times week by week."""
    player = await existing_player(call, id)
    viewer_id = viewer.id if viewer else None
    if not shows_figures(player, viewer_id):
        return WeeklyProgress(0, 0, 0, 0, [])
    return await call.database.read(progress, player.id, viewer_id, rules.id, query.grade)


@routes.get("/api/me/deals/{game}/{number}")
async def show_earlier_games(call: Call, player: Player, rules: Rules, number: str) -> EarlierGames:
    """Returns the caller's finished games of a numbered deal."""
    deal = clean_number(number)
    if not deal or deal > LAST_NUMBER:
        raise ApiError("bad_request", f"a deal's number is from 1 to {LAST_NUMBER}")
    return await call.database.read(earlier_games, player, rules.id, deal)
