"""Routes for creating a guest and changing a name."""

from msgspec import Struct
from msgspec.structs import asdict

from samedeal_server.common.errors import ApiError
from samedeal_server.features.admission.routes import check_newcomer
from samedeal_server.features.players import name_queries, queries
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER, GUESTS_PER_ADDRESS
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.service import screen_name
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("players")


class Name(Struct):
    name: str


class NewPlayer(Name):
    bot: bool = False
    """Makes a bot account, for good."""
    invitation: str | None = None
    """Is the code or link of an invitation, which a private site requires."""


class Guest(Player, frozen=True, kw_only=True):
    token: str


class Me(Player, frozen=True, kw_only=True):
    claimed: bool
    moderator: bool


@routes.post("/api/players", 201)
async def create_guest(call: Call, body: NewPlayer) -> Guest:
    """Creates a guest, who may be a bot account. Its token is shown only here."""
    await check_newcomer(call, body.invitation)
    name = clean_name(body.name)
    call.limits.charge((GUESTS_PER_ADDRESS, call.address))
    await screen_name(call, name)
    player, token = await call.database.quick_write(
        queries.add_guest, name, call.now(), body.bot, body.invitation
    )
    return Guest(**asdict(player), token=token)


@routes.add("PATCH", "/api/me")
async def rename(call: Call, player: Player, body: Name, inbox: Inbox) -> Me:
    """Changes the caller's name everywhere. A claim moves with it."""
    renamed = player.named(clean_name(body.name))
    call.limits.charge((CHANGES_PER_PLAYER, player.id))
    await screen_name(call, renamed.name, player)
    await call.database.write(name_queries.rename, renamed, call.now())
    await inbox.deliver()
    return await with_claim_status(call, renamed)


async def with_claim_status(call: Call, player: Player) -> Me:
    claimed, moderator = await call.database.quick_read(queries.claim_status, player.id)
    return Me(**asdict(player), claimed=claimed, moderator=moderator)


async def existing_player(call: Call, player_id: str) -> Player:
    player = await call.database.read(queries.find_player, player_id)
    if player is None:
        raise ApiError("not_found", f"there is no player with the id {player_id[:32]!r}")
    return player
