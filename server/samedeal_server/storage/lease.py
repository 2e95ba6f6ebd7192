"""A node's right to write: its row in `nodes`, with the epoch that it began."""

from msgspec import Struct
from sqlalchemy import Connection, select

from samedeal_server.storage.database import StorageError
from samedeal_server.storage.tables import nodes


class Node(Struct, frozen=True):
    id: str
    epoch: int
    clock_ms: int
    """Where the play clock stood when this epoch began."""


class Fenced(StorageError):
    def __init__(self) -> None:
        super().__init__("another server has taken over this one's races")


def hold_lease(connection: Connection, node: Node) -> None:
    """Fences a write outside the journal: the node cannot be retired until it has committed."""
    own_row = select(nodes.c.id).filter_by(id=node.id, epoch=node.epoch)
    if not connection.scalar(own_row.with_for_update(read=True, key_share=True)):
        raise Fenced
