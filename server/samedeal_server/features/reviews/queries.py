"""Keeps the solver's verdicts, and reads what a review needs besides its own race."""

from datetime import timedelta

from sqlalchemy import Connection, func, insert, select, text

from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.reviews import reviews


def stored_verdicts(connection: Connection, race_id: int, seat: int) -> str | None:
    own = select(reviews.c.verdicts).filter_by(race_id=race_id, seat=seat)
    verdicts: str | None = connection.scalar(own)
    return verdicts


def store_verdicts(
    connection: Connection, race_id: int, seat: int, player_id: str | None, verdicts: str
) -> None:
    """Another node may have stored the same verdicts meanwhile."""
    if stored_verdicts(connection, race_id, seat) is None:
        row = {"race_id": race_id, "seat": seat, "player_id": player_id, "verdicts": verdicts}
        connection.execute(insert(reviews), row)


def ms_before_finish(connection: Connection, race_id: int, seat: int) -> int:
    """Returns how long before the race's last game this one ended. An outage counts too."""
    ended_at = results.c.ended_at
    ends = select(func.max(ended_at), func.max(ended_at).filter(results.c.seat == seat))
    last, own = connection.execute(ends.where(results.c.race_id == race_id)).one()
    return int((last - own) / timedelta(milliseconds=1))


def best_other_attempt(connection: Connection, challenge_id: int, race_id: int) -> str | None:
    """Returns the code of the best attempt on the challenge's board, apart from this one."""
    # A partial index serves only a query that spells out its condition.
    on_a_board = text("results.challenge_id IS NOT NULL AND results.held_code IS NULL")
    code: str | None = connection.scalar(
        select(races.c.code)
        .join_from(results, races, races.c.id == results.c.race_id)
        .where(results.c.challenge_id == challenge_id, on_a_board, races.c.id != race_id)
        .order_by(results.c.rank_key, results.c.id)
        .limit(1)
    )
    return code
