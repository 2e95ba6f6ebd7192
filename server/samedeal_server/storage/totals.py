"""Each player's running sums for the week, the month and all time."""

from datetime import date

from sqlalchemy import Connection, insert, update

from samedeal_server.race.points import PERIODS, period_start
from samedeal_server.storage.tables import totals


def add_to_totals(
    connection: Connection, game: str, day: date, player: str, points: int, *, won: bool
) -> None:
    amounts = {"points": points, "played": 1, "won": int(won)}
    sums = {name: totals.c[name] + amount for name, amount in amounts.items()}
    for period in PERIODS:
        start = period_start(period, day)
        key = {"game": game, "period": period, "start": start, "player_id": player}
        if connection.execute(update(totals).filter_by(**key).values(sums)).rowcount == 0:
            connection.execute(insert(totals), key | amounts)
