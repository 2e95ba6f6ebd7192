"""What nodes say to each other. A visit's number is given by the node that holds its socket."""

from typing import TypeAlias

from msgspec import Struct

from samedeal_server.common.errors import Code
from samedeal_server.race.players import Player
from samedeal_server.rooms.commands import Errand, Outcome


class _Letter(Struct, tag=True, array_like=True):
    pass


# To every node


class Hello(_Letter):
    """The heartbeat."""


class Goodbye(_Letter):
    pass


class Spent(_Letter):
    debts: list[tuple[str, str, float]]
    """Rate, key and seconds, to add to the receiver's own buckets."""
    crowds: dict[str, int]
    """The sender's sockets by address, for the addresses that have many."""


# To one peer


class Forgotten(_Letter):
    """The sender took the receiver for lost, and has dropped all that they shared."""


# To a race's owner


class Ask(_Letter):
    number: int
    errand: Errand


class Join(_Letter):
    visit: int
    code: str
    player: Player | None
    address: str
    watching: bool


class Frame(_Letter):
    visit: int
    text: str | None


class Leave(_Letter):
    visit: int


# From a race's owner


class Answer(_Letter):
    number: int
    outcome: Outcome | tuple[Code, str, float | None]


class Send(_Letter):
    visits: list[int]
    frame: bytes


class Close(_Letter):
    visit: int
    code: int


Letter: TypeAlias = (
    Hello | Goodbye | Spent | Forgotten | Ask | Join | Frame | Leave | Answer | Send | Close
)


class Envelope(Struct, array_like=True):
    node: str
    peer: str
    letters: list[Letter]
