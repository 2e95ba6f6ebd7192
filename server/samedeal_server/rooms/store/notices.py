"""Notices, by which any process tells the running nodes of a change that rooms must follow.

A notice is put in every node's inbox by the transaction that makes the change.
"""

from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, LargeBinary, bindparam, delete, insert, literal, select

from samedeal_server.db.tables.nodes import nodes, notices
from samedeal_server.race.match import Match
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Hold
from samedeal_server.rooms.topics import Topic


class PlayerRenamed(Struct, tag=True):
    player: Player


class PlayerSignedOut(Struct, tag=True):
    player_id: str


class PlayerGone(Struct, tag=True):
    """The player has been banned or deleted."""

    player_id: str


class TokenRevoked(Struct, tag=True):
    player_id: str
    token_hash: str


class AccessChanged(Struct, tag=True):
    """These players may have lost the right to see a private race."""

    player_ids: Sequence[str]


class SeriesScored(Struct, tag=True):
    series_id: int
    finished_rounds: int
    match: Match | None


class ResultJudged(Struct, tag=True):
    code: str
    player_id: str
    hold: Hold | None


class ChallengeArchived(Struct, tag=True):
    challenge_id: int


class Signal(Struct, tag=True):
    """Tells the subscribers of these topics that something has changed, so that they read it."""

    topics: list[str]
    subject: str


Notice: TypeAlias = (
    PlayerRenamed
    | PlayerSignedOut
    | PlayerGone
    | TokenRevoked
    | AccessChanged
    | SeriesScored
    | ResultJudged
    | ChallengeArchived
    | Signal
)
_DECODER: Final = msgspec.json.Decoder(Notice)


class Posted(Struct, frozen=True):
    """A row of an inbox. SQLite reuses ids, so only both fields together identify it."""

    id: int
    encoded: bytes

    @property
    def notice(self) -> Notice:
        notice: Notice = _DECODER.decode(self.encoded)
        return notice


def post_notice(connection: Connection, notice: Notice) -> None:
    inboxes = select(nodes.c.id, literal(msgspec.json.encode(notice), LargeBinary))
    connection.execute(insert(notices).from_select(["node_id", "notice"], inboxes))


def post_signal(connection: Connection, topics: Iterable[Topic[str]], subject: str) -> None:
    """Has every node deliver the subject on each topic, once the transaction is committed."""
    if names := [topic.name for topic in topics]:
        post_notice(connection, Signal(names, subject))


def read_inbox(connection: Connection, node_id: str) -> list[Posted]:
    inbox = select(notices.c.id, notices.c.notice).filter_by(node_id=node_id)
    return [Posted(*row) for row in connection.execute(inbox.order_by(notices.c.id))]


def clear_notices(connection: Connection, handled: list[Posted]) -> None:
    same = delete(notices).filter_by(id=bindparam("row"), notice=bindparam("encoded"))
    connection.execute(same, [{"row": each.id, "encoded": each.encoded} for each in handled])
