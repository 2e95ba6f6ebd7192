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
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD, REPLACED
from samedeal_server.rooms.clients import ClientSocket
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.store.lease import Node

GHOST_AFTER_SECONDS: Final = 5


@dataclass(eq=False)
class QueuedPlayer:
    player_id: str
    games: list[str]
    connection: ClientSocket
    offer_at: float | None
    socket: str = field(default_factory=lambda: secrets.token_hex(8))
    match: str | None = None
    knows_of_limit: bool = False

    def send(self, message: FromQueue) -> None:
        self.connection.send(msgspec.json.encode(message))


class Matchmaker:
    def __init__(
        self, clock: Clock, database: Database, node: Node, rooms: Rooms, limits: Limits
    ) -> None:
        self._clock, self._database, self._node = clock, database, node
        self._rooms, self._limits = rooms, limits
        self._queued: dict[str, QueuedPlayer] = {}
        self._to_remove: list[QueuedPlayer] = []

    async def join(
        self, player_id: str, games: list[str], connection: ClientSocket
    ) -> QueuedPlayer:
        queued = QueuedPlayer(
            player_id, games, connection, self._clock.monotonic() + GHOST_AFTER_SECONDS
        )
        await self._database.write(
            queries.join_queue, player_id, games, self._node, queued.socket, self._clock.now()
        )
        if earlier := self._queued.get(player_id):
            earlier.connection.close(REPLACED)
        self._queued[player_id] = queued
        return queued

    def leave(self, queued: QueuedPlayer) -> None:
        if self._queued.get(queued.player_id) is queued:
            del self._queued[queued.player_id]
        self._to_remove.append(queued)

    async def update(self) -> None:
        database = self._database
        # Each stays listed until its write succeeds, so an outage leaves nobody in the queue.
        while self._to_remove:
            await database.write(
                queries.leave_queue, self._to_remove[0].player_id, self._to_remove[0].socket
            )
            del self._to_remove[0]
        if not self._queued:
            return
        is_limited = self._limits.enabled
        # People who cannot be paired may wait for hours, which must cost no writes.
        if await database.read(queries.has_match, self._clock.now(), limit_meetings=is_limited):
            with suppress(ApiError):  # The server is full, so the players go on waiting.
                await database.write(
                    queries.make_matches, self._rooms.placement(), limit_meetings=is_limited
                )
        queued_now = dict(self._queued)
        found = await database.read(queries.tickets_of, list(queued_now))
        for player_id, queued in queued_now.items():
            self._send_status(queued, found.get(player_id))
        if is_limited:
            await self._send_match_limits()

    async def _send_match_limits(self) -> None:
        """Tells players that the daily limit keeps them from an opponent.

        Only those who have been offered a ghost are looked up, as most are matched sooner.
        """
        unaware = {
            queued.player_id: queued
            for queued in self._queued.values()
            if queued.offer_at is None and not queued.knows_of_limit
        }
        if not unaware:
            return
        now = self._clock.now()
        limits = await self._database.read(queries.kept_apart_until, list(unaware), now)
        for player_id, until in limits.items():
            unaware[player_id].knows_of_limit = True
            unaware[player_id].send(MatchLimit(queries.MEETINGS_PER_DAY, until))

    def _send_status(self, queued: QueuedPlayer, ticket: queries.Ticket | None) -> None:
        if ticket is None or ticket.socket != queued.socket:
            queued.connection.close(REPLACED if ticket else CLOSED_FOR_GOOD)
            return
        now = self._clock.monotonic()
        if ticket.code != queued.match:
            queued.match, queued.offer_at = ticket.code, now + GHOST_AFTER_SECONDS
            queued.send(Matched(ticket.code) if ticket.code else Requeued())
        if ticket.has_started:
            queued.connection.close(CLOSED_FOR_GOOD)
        elif queued.match is None and queued.offer_at is not None and now >= queued.offer_at:
            queued.offer_at = None
            queued.send(GhostOffer(queued.games[0]))
