"""Routes for ladders, and for how a player's rating has moved."""

from samedeal_engine.rules import Rules
from samedeal_server.features.leaderboards.filters import BoardFilter
from samedeal_server.features.leaderboards.routes import PageQuery
from samedeal_server.features.players.routes import existing_player
from samedeal_server.features.ratings.ladder_queries import (
    Ladder,
    RatingHistory,
    ladder,
    rating_history,
)
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.paging import NewestQuery

routes = Routes("ratings")


@routes.get("/api/ladder/{game}")
async def show_ladder(call: Call, viewer: Player | None, rules: Rules, query: PageQuery) -> Ladder:
    """Lists the players who qualify for the ladder, by rating."""
    viewer_id = viewer.id if viewer else None
    return await call.database.read(
        ladder, rules.id, query.window, viewer_id, BoardFilter(query.claimed)
    )


@routes.get("/api/players/{id}/ratings/{game}")
async def show_rating_history(
    call: Call, id: str, rules: Rules, query: NewestQuery
) -> RatingHistory:
    """Lists each rated race's effect on the player's rating, newest first."""
    player = await existing_player(call, id)
    return await call.database.read(rating_history, player.id, rules.id, query.before, query.limit)
