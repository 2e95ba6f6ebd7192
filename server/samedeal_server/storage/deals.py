"""Proven deals. Each is `pooled`, then `sealed` while in play, and then `open` for good."""

from typing import Literal

from sqlalchemy import Connection, insert, select, update

from samedeal_server.game.actions import Action
from samedeal_server.game.deals import Deal
from samedeal_server.race.record import pack_line, unpack_line
from samedeal_server.race.terms import Dealing
from samedeal_server.solver.proof import Grade, ProvenDeal
from samedeal_server.storage.tables import deals


def add_deal(connection: Connection, proven: ProvenDeal) -> Dealing:
    pool_id = connection.execute(
        insert(deals)
        .values(game=proven.game, seed=proven.seed, grade=proven.grade)
        .values(line=pack_line(proven.line), state="pooled")
        .returning(deals.c.id)
    ).scalar_one()
    return Dealing(Deal(seed=proven.seed), pool_id, proven.grade, fresh=True)


def newest_deals(
    connection: Connection, state: Literal["pooled", "open"], game: str, grade: Grade, limit: int
) -> list[Dealing]:
    rows = connection.execute(
        select(deals.c.id, deals.c.seed)
        .filter_by(state=state, game=game, grade=grade)
        .order_by(deals.c.id.desc())
        .limit(limit)
    )
    return [Dealing(Deal(seed=row.seed), row.id, grade, fresh=state == "pooled") for row in rows]


def winning_line(connection: Connection, pool_id: int) -> list[Action]:
    return unpack_line(connection.execute(select(deals.c.line).filter_by(id=pool_id)).scalar_one())


def set_deal_state(connection: Connection, pool_id: int, state: Literal["sealed", "open"]) -> None:
    connection.execute(update(deals).filter_by(id=pool_id).values(state=state))
