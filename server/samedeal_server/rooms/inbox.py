"""Publishes this node's notices on its topics, so that rooms and sockets follow the database.

A notice is handled first and deleted afterwards, so no failed or unanswered commit can lose one.
"""

import asyncio
from contextlib import closing, suppress
from typing import Final, NoReturn, assert_never

from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import (
    AccessChanged,
    ChallengeArchived,
    Notice,
    PlayerGone,
    PlayerRenamed,
    PlayerSignedOut,
    Posted,
    ResultJudged,
    SeriesScored,
    Signal,
    TokenRevoked,
    clear_notices,
    read_inbox,
)
from samedeal_server.rooms.topics import Topic, Topics

PLAYER: Final = Topic[Notice]("player", Notice)
CHALLENGE: Final = Topic[Notice]("challenge", Notice)
SERIES: Final = Topic[Notice]("series", Notice)
_POSTED: Final = Topic[str]("notices", str)
"""A node publishes its id here when it has posted notices."""


class Inbox:
    def __init__(self, database: Database, node_id: str, topics: Topics) -> None:
        self.sign_outs = 0
        """A handshake during which this count changes must check its token again."""
        self._database, self._node_id, self._topics = database, node_id, topics
        self._lock = asyncio.Lock()
        self._handled: set[Posted] = set()

    async def deliver(self) -> None:
        """Handles the notices that the caller has just committed, and alerts the other nodes."""
        self._topics.publish(_POSTED, self._node_id)
        await self.check()

    async def check(self) -> None:
        """Handles the waiting notices. In an outage it leaves them for a later call."""
        async with self._lock:
            with suppress(DatabaseUnavailable):
                await self._drain()

    async def follow_other_nodes(self) -> NoReturn:
        """Checks as soon as another node has posted, which spares the wait for the next check."""
        posted = asyncio.Event()

        def wake(node_id: str) -> None:
            if node_id != self._node_id:
                posted.set()

        with closing(self._topics.subscribe(wake, _POSTED)):
            while True:
                await posted.wait()
                posted.clear()
                await self.check()

    async def _drain(self) -> None:
        waiting = await self._database.read(read_inbox, self._node_id)
        self._handled.intersection_update(waiting)
        for posted in waiting:
            if posted not in self._handled:
                await self._publish(posted.notice)
                self._handled.add(posted)
        if waiting:
            await self._database.write(clear_notices, waiting)
            self._handled.clear()

    async def _publish(self, notice: Notice) -> None:
        deliver = self._topics.deliver
        match notice:
            case PlayerSignedOut(player_id) | TokenRevoked(player_id):
                self.sign_outs += 1
                await deliver(PLAYER.of(player_id), notice)
            case (
                PlayerRenamed(Player(player_id))
                | PlayerGone(player_id)
                | ResultJudged(_, player_id)
            ):
                await deliver(PLAYER.of(player_id), notice)
            case AccessChanged(player_ids):
                # Each room then asks the database, and queries that come together are batched.
                await asyncio.gather(
                    *(deliver(PLAYER.of(id_), AccessChanged([id_])) for id_ in player_ids)
                )
            case ChallengeArchived(challenge_id):
                await deliver(CHALLENGE.of(challenge_id), notice)
            case SeriesScored(series_id):
                await deliver(SERIES.of(series_id), notice)
            case Signal(names, subject):
                for name in names:
                    await deliver(Topic[str](name, str), subject)
            case _:
                assert_never(notice)
