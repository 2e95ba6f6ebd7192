"""The messages between nodes. A session is numbered by the node that holds its socket."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_server.common.errors import ErrorCode
from samedeal_server.race.seat import Player
from samedeal_server.rooms.commands import CommandResult, RoomCommand


class _ClusterMessage(Struct, tag=True, array_like=True):
    pass


# These go to every node.


class Hello(_ClusterMessage):
    """The heartbeat, which tells the other nodes that the sender is alive."""


class Goodbye(_ClusterMessage):
    pass


class Spent(_ClusterMessage):
    usage: list[tuple[str, str, float]]
    """Lists each rate, key and seconds that the receiver must add to its own buckets."""
    sockets: dict[str, int]
    """Counts the sender's sockets by address, for the addresses that have many."""


class Publish(_ClusterMessage):
    topic: str
    encoded: bytes


# This goes to one peer.


class Dropped(_ClusterMessage):
    """The sender took the receiver for lost, and has dropped all that they shared."""


# These go to a race's owner.


class Ask(_ClusterMessage):
    number: int
    command: RoomCommand


class Join(_ClusterMessage):
    session: int
    code: str
    player: Player | None
    address: str
    watching: bool
    passive: bool


class Frame(_ClusterMessage):
    session: int
    text: str | None


class Leave(_ClusterMessage):
    session: int


# These come from a race's owner.


class Answer(_ClusterMessage):
    number: int
    result: CommandResult | tuple[ErrorCode, str, float | None]


class Send(_ClusterMessage):
    sessions: list[int]
    frame: bytes


class Close(_ClusterMessage):
    session: int
    code: int


ClusterMessage: TypeAlias = (
    Hello | Goodbye | Spent | Publish | Dropped | Ask | Join | Frame | Leave | Answer | Send | Close
)


class Envelope(Struct, array_like=True):
    """The messages that one peer publishes to one channel at a time."""

    node: str
    peer: str
    messages: list[ClusterMessage]
