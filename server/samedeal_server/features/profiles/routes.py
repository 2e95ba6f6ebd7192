"""What a player has played, and what they are still playing."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.features.leaderboards.routes import Limit
from samedeal_server.features.players.routes import existing_player
from samedeal_server.features.profiles.queries import History, Stats, Versus, history, stats, versus
from samedeal_server.features.profiles.unfinished_queries import UnfinishedRaces, unfinished_races
from samedeal_server.race.players import Player
from samedeal_server.web.endpoints import Call, Routes, rules_named

routes = Routes("history")


class NewestQuery(Struct):
    before: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    limit: Limit = 20


class HistoryQuery(NewestQuery):
    game: str | None = None


@routes.get("/api/me/races")
async def show_unfinished(call: Call, player: Player, query: NewestQuery) -> UnfinishedRaces:
    """The unfinished races that the caller hosts or has a seat in, newest first."""
    now = call.site.clock.now()
    return await call.site.database.read(
        unfinished_races, player.id, query.before, query.limit, now
    )


@routes.get("/api/players/{id}/results")
async def show_results(call: Call, viewer: Player | None, id: str, query: HistoryQuery) -> History:
    """A player's results, newest first."""
    player = await existing_player(call, id)
    game = query.game and rules_named(query.game).id
    return await call.site.database.read(
        history, player, _id_of(viewer), game, query.before, query.limit
    )


@routes.get("/api/players/{id}/stats")
async def show_stats(call: Call, viewer: Player | None, id: str) -> Stats:
    """For each game, a player's counts, streak and fastest ranked wins."""
    player = await existing_player(call, id)
    return await call.site.database.read(stats, player, _id_of(viewer), call.site.clock.now())


@routes.get("/api/players/{id}/versus/{other}")
async def show_versus(call: Call, viewer: Player | None, id: str, other: str) -> Versus:
    """A player's score against another, over the finished races that both played."""
    player, rival = await existing_player(call, id), await existing_player(call, other)
    if player == rival:
        raise ApiError("bad_request", "a head-to-head score needs two different players")
    return await call.site.database.read(versus, player.id, rival.id, _id_of(viewer))


def _id_of(viewer: Player | None) -> str | None:
    return viewer.id if viewer else None
