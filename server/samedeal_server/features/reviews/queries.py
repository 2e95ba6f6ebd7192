"""Keeps the solver's verdicts, and finds the game to compare an attempt at a challenge with."""

from sqlalchemy import Connection, insert, select, text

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
