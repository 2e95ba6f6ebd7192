"""Serves the sockets that wait for a quick match on this node. The queue is in `queries.py`."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

import msgspec

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.matchmaking import queries
from samedeal_server.race.messages import FromQueue, GhostOffer, Matched, MatchLimit, Requeued
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD, REPLACED, Connection
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.lease import Node

GHOST_AFTER_SECONDS: Final = 5


@dataclass(eq=False)
class QueuedPlayer:
    player_id: str
    game: str
    connection: Connection
    offer_at: float | None
    socket: str = field(default_factory=lambda: secrets.token_hex(8))
    match: str | None = None
    knows_of_limit: bool = False

    def tell(self, message: FromQueue) -> None:
        self.connection.send(msgspec.json.encode(message))


class Matchmaker:
    def __init__(
        self, clock: Clock, database: Database, node: Node, rooms: Rooms, limits: Limits
    ) -> None:
        self._clock, self._database, self._node = clock, database, node
        self._rooms, self._limits = rooms, limits
        self._waiters: dict[str, QueuedPlayer] = {}
        self._gone: list[QueuedPlayer] = []

    async def join(self, player_id: str, game: str, connection: Connection) -> QueuedPlayer:
        waiter = QueuedPlayer(
            player_id, game, connection, self._clock.monotonic() + GHOST_AFTER_SECONDS
        )
        await self._database.write(
            queries.join_queue, player_id, game, self._node, waiter.socket, self._clock.now()
        )
        self.dismiss(player_id, REPLACED)
        self._waiters[player_id] = waiter
        return waiter

    def leave(self, waiter: QueuedPlayer) -> None:
        if self._waiters.get(waiter.player_id) is waiter:
            del self._waiters[waiter.player_id]
        self._gone.append(waiter)

    def dismiss(self, player_id: str, code: int) -> None:
        if waiter := self._waiters.get(player_id):
            waiter.connection.close(code)

    async def update(self) -> None:
        database = self._database
        # A player stays in this list until the write succeeds, so an outage leaves nobody in the
        # queue.
        while self._gone:
            await database.write(queries.leave_queue, self._gone[0].player_id, self._gone[0].socket)
            del self._gone[0]
        if not self._waiters:
            return
        games = await database.read(queries.games_to_match)
        for game in games:
            with suppress(ApiError):  # The server is full, so the players go on waiting.
                await database.write(
                    queries.make_matches,
                    game,
                    self._rooms.placement(),
                    limit_meetings=self._limits.enabled,
                )
        waiters = dict(self._waiters)
        found = await database.read(queries.tickets_of, list(waiters))
        for player_id, waiter in waiters.items():
            self._inform(waiter, found.get(player_id))
        if self._limits.enabled:
            for game in games:
                await self._tell_of_limit(game)

    async def _tell_of_limit(self, game: str) -> None:
        """Tells players that the daily limit keeps them from an opponent.

        Only those who have been offered a ghost are looked up, as most are matched sooner.
        """
        unaware = {
            waiter.player_id: waiter
            for waiter in self._waiters.values()
            if waiter.game == game and waiter.offer_at is None and not waiter.knows_of_limit
        }
        if not unaware:
            return
        now = self._clock.now()
        limits = await self._database.read(queries.kept_apart_until, game, list(unaware), now)
        for player_id, until in limits.items():
            unaware[player_id].knows_of_limit = True
            unaware[player_id].tell(MatchLimit(queries.MEETINGS_PER_DAY, until))

    def _inform(self, waiter: QueuedPlayer, ticket: queries.Ticket | None) -> None:
        if ticket is None or ticket.socket != waiter.socket:
            waiter.connection.close(REPLACED if ticket else CLOSED_FOR_GOOD)
            return
        now = self._clock.monotonic()
        if ticket.code != waiter.match:
            waiter.match, waiter.offer_at = ticket.code, now + GHOST_AFTER_SECONDS
            waiter.tell(Matched(ticket.code) if ticket.code else Requeued())
        if ticket.has_started:
            waiter.connection.close(CLOSED_FOR_GOOD)
        elif waiter.match is None and waiter.offer_at is not None and now >= waiter.offer_at:
            waiter.offer_at = None
            waiter.tell(GhostOffer(waiter.game))
