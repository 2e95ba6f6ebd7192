"""Keeps each duel and its lobby in step."""

from contextlib import suppress
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.duels import queries
from samedeal_server.features.duels.rules import OPEN, Duel
from samedeal_server.rooms.commands import Expire
from samedeal_server.rooms.router import RoomRouter

_DUELS_PER_WRITE: Final = 50


async def settle_duels(clock: Clock, database: Database, router: RoomRouter) -> None:
    """Tells both players of an expiry, and of what one of them did in the lobby itself."""
    if codes := await database.read(queries.outdated, clock.now()):
        for duel in await database.write(queries.settle, codes[:_DUELS_PER_WRITE], clock.now()):
            await close_lobby_if_over(router, duel)


async def remove_old_duels(clock: Clock, database: Database) -> None:
    await database.write(queries.remove_old, clock.now())


async def close_lobby_if_over(router: RoomRouter, duel: Duel) -> None:
    if duel.status not in (*OPEN, "started"):
        await close_lobby(router, duel.code)


async def close_lobby(router: RoomRouter, code: str) -> None:
    with suppress(ApiError):  # It is gone already, or its node is away and it expires by itself.
        await router.run(Expire(code))
