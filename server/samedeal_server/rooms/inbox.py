"""Brings this node's rooms and sockets into line with changes that were made in the database.

A notice is handled first and deleted afterwards, so no failed or unanswered commit can lose one.
"""

import asyncio
from contextlib import suppress
from typing import assert_never

from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.signed_in import SignedInSockets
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
    TokenRevoked,
    clear_notices,
    read_inbox,
)


class Notices:
    def __init__(
        self, database: Database, node_id: str, rooms: Rooms, signed_in: SignedInSockets
    ) -> None:
        self._database, self._node_id = database, node_id
        self._rooms, self._signed_in = rooms, signed_in
        self._turn = asyncio.Lock()
        self._handled: set[Posted] = set()

    async def deliver(self) -> None:
        """An outage does not fail the caller, whose change is stored. A periodic call follows."""
        async with self._turn:
            with suppress(DatabaseUnavailable):
                await self._empty_inbox()

    async def _empty_inbox(self) -> None:
        inbox = await self._database.read(read_inbox, self._node_id)
        self._handled.intersection_update(inbox)
        for posted in inbox:
            if posted not in self._handled:
                await self._handle(posted.notice)
                self._handled.add(posted)
        if inbox:
            await self._database.write(clear_notices, inbox)
            self._handled.clear()

    async def _handle(self, notice: Notice) -> None:
        index = self._rooms.index
        match notice:
            case PlayerSignedOut(player_id):
                self._signed_in.sign_out(player_id)
            case TokenRevoked(player_id, token_hash):
                self._signed_in.sign_out(player_id, token_hash)
            case PlayerRenamed(player):
                for room in index.rooms("player", player.id):
                    room.race.rename(player)
                    for client in room.audience.all_of(player.id):  # they may yet take a seat
                        client.player = player
                    room.audience.note_change()
            case PlayerGone(player_id):
                for room in index.rooms("player", player_id):
                    if (series := room.race.series) and series.roster.pop(player_id, None):
                        room.audience.note_change()
            case ResultJudged(code, player_id, held):
                if (judged := self._rooms.in_memory(code)) and player_id in judged.race.seats:
                    judged.race.seats[player_id].held = held
                    judged.audience.note_change()
            case ChallengeArchived(challenge_id):
                for room in index.rooms("challenge", challenge_id):
                    room.race.sealed = False
                    room.audience.note_change()
            case SeriesScored(series_id, finished_rounds):
                for room in index.rooms("series", series_id):
                    if (series := room.race.series) and series.finished_rounds < finished_rounds:
                        series.finished_rounds = finished_rounds
                        room.audience.note_change()
            case AccessChanged(player_ids):
                await asyncio.gather(*map(self._dismiss_where_outsider, player_ids))
            case _:
                assert_never(notice)

    async def _dismiss_where_outsider(self, player_id: str) -> None:
        for room in self._rooms.index.rooms("player", player_id):
            clients = room.audience.all_of(player_id)
            if clients and not await self._rooms.may_see(room.race, player_id):
                for client in clients:
                    room.leave(client)
                    client.connection.close(CLOSED_FOR_GOOD)
