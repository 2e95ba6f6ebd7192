"""Routes for what a player has played, and what they are still playing."""

from msgspec.structs import asdict

from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.players.routes import Me, existing_player, with_claim_status
from samedeal_server.features.profiles.match_queries import MatchHistory, match_history
from samedeal_server.features.profiles.queries import History, Stats, Versus, history, stats, versus
from samedeal_server.features.profiles.unfinished_queries import UnfinishedRaces, unfinished_races
from samedeal_server.features.ratings.ladder_queries import Rating, ratings_of
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes, rules_named
from samedeal_server.web.paging import NewestQuery

routes = Routes("history")
profile_routes = Routes("players")


class Profile(Me, frozen=True, kw_only=True):
    ratings: dict[str, Rating]


class HistoryQuery(NewestQuery):
    game: str | None = None


class MatchesQuery(NewestQuery):
    against: str | None = None


@profile_routes.get("/api/players/{id}")
async def show_player(call: Call, id: str) -> Profile:
    """Returns a player's public profile."""
    player = await with_claim_status(call, await existing_player(call, id))
    ratings = await call.database.read(ratings_of, player.id)
    return Profile(**asdict(player), ratings=ratings)


@routes.get("/api/me/races")
async def show_unfinished(call: Call, player: Player, query: NewestQuery) -> UnfinishedRaces:
    """Lists the unfinished races that the caller hosts or has a seat in, newest first."""
    now = call.now()
    return await call.database.quick_read(
        unfinished_races, player.id, query.before, query.limit, now
    )


@routes.get("/api/players/{id}/results")
async def show_results(call: Call, viewer: Player | None, id: str, query: HistoryQuery) -> History:
    """Lists a player's results, newest first."""
    player = await existing_player(call, id)
    game = query.game and rules_named(query.game).id
    return await call.database.read(
        history, player, _id_of(viewer), game, query.before, query.limit
    )


@routes.get("/api/players/{id}/stats")
async def show_stats(call: Call, viewer: Player | None, id: str) -> Stats:
    """Returns a player's counts, streak and fastest ranked wins in each game."""
    player = await existing_player(call, id)
    return await call.database.read(stats, player, _id_of(viewer), call.now())


@routes.get("/api/players/{id}/versus/{other}")
async def show_versus(call: Call, viewer: Player | None, id: str, other: str) -> Versus:
    """Returns a player's score against another, over the finished races that both played."""
    player = await existing_player(call, id)
    rival = await _rival(call, player, other)
    if player.bot_account or rival.bot_account:
        return Versus(0, 0, 0)
    return await call.database.read(versus, player.id, rival.id, _id_of(viewer))


@routes.get("/api/players/{id}/matches")
async def show_matches(
    call: Call, viewer: Player | None, id: str, query: MatchesQuery
) -> MatchHistory:
    """Lists a player's decided matches, newest first, or only those `against` another player."""
    player = await existing_player(call, id)
    rival = (await _rival(call, player, clean_id(query.against))).id if query.against else None
    return await call.database.read(
        match_history, player.id, rival, _id_of(viewer), query.before, query.limit
    )


async def _rival(call: Call, player: Player, other: str) -> Player:
    rival = await existing_player(call, other)
    if player == rival:
        raise ApiError("bad_request", "a head-to-head score needs two different players")
    return rival


def _id_of(viewer: Player | None) -> str | None:
    return viewer.id if viewer else None
