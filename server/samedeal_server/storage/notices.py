"""How any process tells the running servers of a change that their rooms must follow.

A notice is put in every node's inbox by the transaction that makes the change.
"""

from typing import TypeAlias

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, LargeBinary, delete, exists, insert, literal, select

from samedeal_server.race.players import Player
from samedeal_server.storage.tables import nodes, notices


class PlayerRenamed(Struct, tag=True):
    player: Player


class PlayerSignedOut(Struct, tag=True):
    player_id: str


class ResultJudged(Struct, tag=True):
    code: str
    player_id: str
    held: str | None


class ChallengeArchived(Struct, tag=True):
    challenge_id: int


Notice: TypeAlias = PlayerRenamed | PlayerSignedOut | ResultJudged | ChallengeArchived


def post_notice(connection: Connection, notice: Notice) -> None:
    inboxes = select(nodes.c.id, literal(msgspec.json.encode(notice), LargeBinary))
    connection.execute(insert(notices).from_select(["node_id", "notice"], inboxes))


def has_notices(connection: Connection, node_id: str) -> bool:
    return bool(connection.scalar(select(exists().where(notices.c.node_id == node_id))))


def take_notices(connection: Connection, node_id: str) -> list[Notice]:
    taken = delete(notices).filter_by(node_id=node_id).returning(notices.c.id, notices.c.notice)
    decoder = msgspec.json.Decoder(Notice)
    return [decoder.decode(notice) for _, notice in sorted(connection.execute(taken))]
