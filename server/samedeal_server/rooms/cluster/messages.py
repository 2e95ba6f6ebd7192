"""What nodes say to each other. A session's number is given by the node that holds its socket."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_server.common.errors import ErrorCode
from samedeal_server.race.seat import Player
from samedeal_server.rooms.commands import Outcome, RoomCommand


class _ClusterMessage(Struct, tag=True, array_like=True):
    pass


# To every node


class Hello(_ClusterMessage):
    """The heartbeat."""


class Goodbye(_ClusterMessage):
    pass


class Spent(_ClusterMessage):
    usage: list[tuple[str, str, float]]
    """Rate, key and seconds, to add to the receiver's own buckets."""
    sockets: dict[str, int]
    """The sender's sockets by address, for the addresses that have many."""


class Publish(_ClusterMessage):
    topic: str
    encoded: bytes


# To one peer


class Forgotten(_ClusterMessage):
    """The sender took the receiver for lost, and has dropped all that they shared."""


# To a race's owner


class Ask(_ClusterMessage):
    number: int
    command: RoomCommand


class Join(_ClusterMessage):
    session: int
    code: str
    player: Player | None
    address: str
    watching: bool


class Frame(_ClusterMessage):
    session: int
    text: str | None


class Leave(_ClusterMessage):
    session: int


# From a race's owner


class Answer(_ClusterMessage):
    number: int
    outcome: Outcome | tuple[ErrorCode, str, float | None]


class Send(_ClusterMessage):
    sessions: list[int]
    frame: bytes


class Close(_ClusterMessage):
    session: int
    code: int


ClusterMessage: TypeAlias = (
    Hello
    | Goodbye
    | Spent
    | Publish
    | Forgotten
    | Ask
    | Join
    | Frame
    | Leave
    | Answer
    | Send
    | Close
)


class Batch(Struct, array_like=True):
    node: str
    peer: str
    messages: list[ClusterMessage]
