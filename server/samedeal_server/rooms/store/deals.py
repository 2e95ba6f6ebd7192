"""Stores a proven deal's state: `pooled`, then `sealed` while in play, then `open` for good."""

from typing import Final, Literal

from sqlalchemy import Connection, bindparam, update

from samedeal_server.db.tables.races import deals

# Every attempt at a challenge seals the same deal again. Only the first should lock its row.
_SET_STATE: Final = (
    update(deals)
    .where(deals.c.id == bindparam("deal"), deals.c.state != bindparam("new_state"))
    .values(state=bindparam("new_state"), node_id=None)
)


def set_deal_state(connection: Connection, pool_id: int, state: Literal["sealed", "open"]) -> None:
    connection.execute(_SET_STATE, {"deal": pool_id, "new_state": state})
