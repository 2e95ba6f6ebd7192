"""Adds proven deals to the pool, and reads them back."""

from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade, ProvenDeal
from samedeal_server.db.tables import deals
from samedeal_server.race.config import AssignedDeal
from samedeal_server.race.record import pack_line, unpack_line
from samedeal_server.rooms.store.lease import Node, hold_lease


def add_deal(connection: Connection, node: Node, proven: ProvenDeal) -> AssignedDeal:
    hold_lease(connection, node)
    row = {"game": proven.game, "seed": proven.seed, "grade": proven.grade, "node_id": node.id}
    added = insert(deals).values(**row, line=pack_line(proven.line), state="pooled")
    return stored_deal(connection.execute(added.returning(deals)).one())


def claim_deals(
    connection: Connection, node_id: str, game: str, grade: Grade, limit: int
) -> list[AssignedDeal]:
    """Pooled deals that no node has on its shelves. From now on only this one may deal them."""
    unclaimed = select(deals.c.id).filter_by(state="pooled", game=game, grade=grade, node_id=None)
    ids = connection.scalars(unclaimed.limit(limit).with_for_update(skip_locked=True)).all()
    claim = update(deals).where(deals.c.id.in_(ids)).values(node_id=node_id)
    return [stored_deal(row) for row in connection.execute(claim.returning(deals))]


def open_deals(connection: Connection, game: str, grade: Grade, limit: int) -> list[AssignedDeal]:
    newest = (
        select(deals).filter_by(state="open", game=game, grade=grade).order_by(deals.c.id.desc())
    )
    return [stored_deal(row) for row in connection.execute(newest.limit(limit))]


def winning_line(connection: Connection, pool_id: int) -> list[Action]:
    return unpack_line(connection.execute(select(deals.c.line).filter_by(id=pool_id)).scalar_one())


def stored_deal(row: Row[Any]) -> AssignedDeal:
    """From a row of `deals`."""
    return AssignedDeal(Deal(seed=row.seed), row.id, row.grade, row.state == "pooled", row.line)
