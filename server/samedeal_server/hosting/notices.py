"""Brings this node's rooms into line with changes that were made in the database."""

from samedeal_server.hosting.audience import SIGNED_OUT
from samedeal_server.hosting.matchmaker import Matchmaker
from samedeal_server.hosting.rooms import Rooms
from samedeal_server.race.race import Race
from samedeal_server.storage.database import Database
from samedeal_server.storage.notices import (
    ChallengeArchived,
    PlayerRenamed,
    PlayerSignedOut,
    ResultJudged,
    has_notices,
    take_notices,
)


class Notices:
    def __init__(
        self, database: Database, node_id: str, rooms: Rooms, matchmaker: Matchmaker
    ) -> None:
        self._database, self._node_id = database, node_id
        self._rooms, self._matchmaker = rooms, matchmaker

    async def deliver(self) -> None:
        if not await self._database.read(has_notices, self._node_id):
            return
        for notice in await self._database.write(take_notices, self._node_id):
            if isinstance(notice, PlayerSignedOut):
                self._sign_out(notice.player_id)
                continue
            for room in self._rooms:
                if isinstance(notice, PlayerRenamed):  # they may yet take a seat
                    for visitor in room.audience.all_of(notice.player.id):
                        visitor.player = notice.player
                if _apply(notice, room.race):
                    room.audience.note_change()

    def _sign_out(self, player_id: str) -> None:
        self._matchmaker.dismiss(player_id, SIGNED_OUT)
        for room in self._rooms:
            for visitor in room.audience.all_of(player_id):
                room.leave(visitor)
                visitor.connection.close(SIGNED_OUT)


def _apply(notice: PlayerRenamed | ResultJudged | ChallengeArchived, race: Race) -> bool:
    """Returns whether it concerned this race."""
    challenge = race.terms.challenge
    match notice:
        case PlayerRenamed(player) if player.id in race.seats:
            race.seats[player.id].player = player
        case ResultJudged(race.code, player_id, held) if player_id in race.seats:
            race.seats[player_id].held = held
        case ChallengeArchived(challenge_id) if challenge and challenge.id == challenge_id:
            race.sealed = False
        case _:
            return False
    return True
