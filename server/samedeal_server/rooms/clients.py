"""A client is one connection to a room."""

from dataclasses import dataclass
from typing import Protocol

from samedeal_server.race.seat import Player


class ClientSocket(Protocol):
    """A client's websocket, on this node or another. Neither method may block or raise."""

    def send(self, frame: bytes) -> None: ...

    def close(self, code: int) -> None: ...


@dataclass(slots=True, eq=False)
class Client:
    socket: ClientSocket
    player: Player | None
    address: str
    watching: bool = False
    """Is true if the client has asked not to be seated."""
    passive: bool = False
    """A passive client sees what its player may, but neither acts nor is present as them."""
