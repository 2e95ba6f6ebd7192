"""Adds proven deals to the pool and to the reserve, and reads them back."""

from collections import Counter
from typing import Any, Final

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade, ProvenDeal
from samedeal_server.db.tables.races import deals
from samedeal_server.race.config import AssignedDeal
from samedeal_server.race.record import pack_line, unpack_line
from samedeal_server.rooms.store.lease import Node, hold_lease

# A server runs these for each game and grade as it starts, so they are built only once.
_WANTED: Final = (
    select(deals).filter_by(game=bindparam("game"), grade=bindparam("grade")).limit(bindparam("n"))
)
_UNCLAIMED: Final = _WANTED.filter_by(state="pooled", node_id=None).with_for_update(
    skip_locked=True
)
_NEWEST_OPEN: Final = _WANTED.filter_by(state="open").order_by(deals.c.id.desc())
_UPDATE_SOME: Final = update(deals).where(deals.c.id.in_(bindparam("ids", expanding=True)))


def add_deal(connection: Connection, node: Node, proven: ProvenDeal) -> AssignedDeal:
    hold_lease(connection, node)
    row = {"game": proven.game, "seed": proven.seed, "grade": proven.grade, "node_id": node.id}
    added = insert(deals).values(**row, line=pack_line(proven.line), state="pooled")
    return stored_deal(connection.execute(added.returning(deals)).one())


def claim_deals(
    connection: Connection, node_id: str, game: str, grade: Grade, limit: int
) -> list[AssignedDeal]:
    """Claims and returns pooled deals that no node has claimed. Only this node may use them."""
    rows = connection.execute(_UNCLAIMED, {"game": game, "grade": grade, "n": limit}).all()
    connection.execute(_UPDATE_SOME, {"ids": [row.id for row in rows], "node_id": node_id})
    return [stored_deal(row) for row in rows]


def reserve_deals(connection: Connection, node: Node, pooled: list[AssignedDeal]) -> None:
    """Moves deals from this node's pool to the reserve."""
    hold_lease(connection, node)
    ids = [assigned.pool_id for assigned in pooled]
    connection.execute(_UPDATE_SOME, {"ids": ids, "state": "reserved", "node_id": None})


def count_reserved(connection: Connection) -> Counter[str]:
    by_game = select(deals.c.game, func.count()).filter_by(state="reserved").group_by(deals.c.game)
    return Counter(dict(connection.execute(by_game).all()))


def take_reserved(connection: Connection, game: str, limit: int) -> list[AssignedDeal]:
    """Seals and returns up to `limit` reserved deals."""
    some = select(deals).filter_by(state="reserved", game=game).limit(limit)
    rows = connection.execute(some.with_for_update(skip_locked=True)).all()
    connection.execute(_UPDATE_SOME, {"ids": [row.id for row in rows], "state": "sealed"})
    return [stored_deal(row) for row in rows]


def return_to_reserve(connection: Connection, pool_ids: list[int]) -> None:
    """Takes back deals whose races never started."""
    if pool_ids:
        connection.execute(_UPDATE_SOME, {"ids": pool_ids, "state": "reserved"})


def open_deals(connection: Connection, game: str, grade: Grade, limit: int) -> list[AssignedDeal]:
    rows = connection.execute(_NEWEST_OPEN, {"game": game, "grade": grade, "n": limit})
    return [stored_deal(row) for row in rows]


def winning_line(connection: Connection, pool_id: int) -> list[Action]:
    return unpack_line(connection.execute(select(deals.c.line).filter_by(id=pool_id)).scalar_one())


def stored_deal(row: Row[Any]) -> AssignedDeal:
    """Converts a row of `deals`."""
    is_fresh = row.state in ("pooled", "reserved")
    return AssignedDeal(Deal(seed=row.seed), row.id, row.grade, is_fresh, row.line)
