"""A node's right to write: its row in `nodes`, with the epoch that it began."""

from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from samedeal_server.db.database import Fenced
from samedeal_server.db.tables.nodes import nodes

_OWN_ROW: Final = (
    select(nodes.c.id)
    .where(nodes.c.id == bindparam("node"), nodes.c.epoch == bindparam("epoch"))
    .with_for_update(read=True, key_share=True)
)


class Node(Struct, frozen=True):
    id: str
    epoch: int
    clock_ms: int
    """The play clock stood at this reading when the epoch began."""


def hold_lease(connection: Connection, node: Node) -> None:
    """Fences a write outside the journal: the node cannot be retired until it has committed."""
    if not connection.scalar(_OWN_ROW, {"node": node.id, "epoch": node.epoch}):
        raise Fenced
