"""Routes for challenging a player to a race, and for answering."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_input import clean_id
from samedeal_server.features.duels import queries
from samedeal_server.features.duels.limits import (
    ANSWERS_PER_PLAYER,
    DUELS_PER_OPPONENT,
    DUELS_PER_PLAYER,
)
from samedeal_server.features.duels.queries import Duels
from samedeal_server.features.duels.rules import Duel, DuelStatus
from samedeal_server.features.duels.service import close_lobby, close_lobby_if_over
from samedeal_server.features.races.limits import RACES_PER_ADDRESS
from samedeal_server.race.config import MAX_FIRST_TO, NewHouseRules, RaceConfig
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.web.endpoints import Call, Routes, rules_named

routes = Routes("people")


class NewDuel(Struct):
    player: str
    """Is the opponent's id, or a link to their page."""
    game: str
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] | None = None
    house_rules: NewHouseRules = NewHouseRules()


@routes.post("/api/duels", 201, 200)
async def create_duel(
    call: Call, player: Player, body: NewDuel, rooms: Rooms, router: RoomRouter, inbox: Inbox
) -> Duel:
    """Challenges a player. If the two have such a challenge open, that one is returned with 200."""
    rules, opponent_id = rules_named(body.game), clean_id(body.player)
    config = RaceConfig(
        kind="friendly",
        game=rules.id,
        host=player.id,
        seats=2,
        time_limit=rules.time_limit,
        first_to=body.first_to,
        bots=player.bot_account,
        house_rules=body.house_rules.chosen(),
    )
    call.limits.charge(
        (DUELS_PER_PLAYER, player.id),
        (DUELS_PER_OPPONENT, f"{player.id} {opponent_id[:32]}"),
        (RACES_PER_ADDRESS, call.address),
    )
    made = await call.database.write(queries.challenge, config, opponent_id, rooms.placement())
    await inbox.deliver()
    if made.replaced:
        await close_lobby(router, made.replaced.code)
    call.response.set_status(201 if made.is_new else 200)
    return made.duel


@routes.get("/api/duels")
async def list_duels(call: Call, player: Player) -> Duels:
    """Lists the caller's open challenges, and those of their own that were declined."""
    return await call.database.quick_read(queries.duels_of, player.id, call.now())


@routes.get("/api/duels/{code}")
async def show_duel(call: Call, player: Player, code: str) -> Duel:
    """Returns a challenge to one of its two players, even once its lobby has closed."""
    return await call.database.read(queries.own_duel, code, player.id, call.now())


@routes.post("/api/duels/{code}/accept")
async def accept_duel(
    call: Call, player: Player, code: str, router: RoomRouter, inbox: Inbox
) -> Duel:
    """Accepts a challenge. The caller then joins the race with this code."""
    return await _answer(call, player, code, "accepted", router, inbox)


@routes.post("/api/duels/{code}/decline")
async def decline_duel(
    call: Call, player: Player, code: str, router: RoomRouter, inbox: Inbox
) -> Duel:
    """Declines a challenge, which closes its lobby."""
    return await _answer(call, player, code, "declined", router, inbox)


@routes.add("DELETE", "/api/duels/{code}")
async def cancel_duel(
    call: Call, player: Player, code: str, router: RoomRouter, inbox: Inbox
) -> Duel:
    """Cancels the caller's own challenge, or takes a declined one off their list."""
    return await _answer(call, player, code, "cancelled", router, inbox)


async def _answer(
    call: Call, player: Player, code: str, status: DuelStatus, router: RoomRouter, inbox: Inbox
) -> Duel:
    call.limits.charge((ANSWERS_PER_PLAYER, player.id))
    duel = await call.database.write(queries.answer, code, player.id, status, call.now())
    await inbox.deliver()
    await close_lobby_if_over(router, duel)
    return duel
