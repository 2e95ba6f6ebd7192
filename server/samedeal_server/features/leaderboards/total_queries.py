"""Keeps each player's running totals for the week, the month and all time."""

from collections import defaultdict
from datetime import date

from sqlalchemy import Connection, delete, insert, select, update

from samedeal_server.db.tables.races import challenges, results
from samedeal_server.db.tables.rankings import totals
from samedeal_server.features.leaderboards.rules import PERIODS, period_start
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultStored


def count_result(connection: Connection, result: ResultStored) -> None:
    """Adds a daily's result to the player's totals, unless it is held."""
    if result.config.kind_rules.counts_for == "daily_boards" and not result.is_held:
        challenge = result.config.challenge
        assert challenge is not None
        assert challenge.day is not None
        assert result.points is not None
        game, player = result.config.game, result.player_id
        add_to_totals(connection, game, challenge.day, player, result.points, won=result.won)


def recount_revised(connection: Connection, revised: ResultsRevised) -> None:
    if revised.in_challenge:
        recount_totals(connection, revised.player_id)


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


def recount_totals(connection: Connection, player: str) -> None:
    """Rebuilds the player's totals from their results, after one has been held or released."""
    counted = connection.execute(
        select(results.c.game, results.c.points, results.c.state, challenges.c.day)
        .join(challenges)
        .where(results.c.player_id == player, results.c.held_code.is_(None))
        .where(challenges.c.day.is_not(None))
    )
    by_board = defaultdict(list)
    for result in counted:
        for period in PERIODS:
            by_board[result.game, period, period_start(period, result.day)].append(result)
    rows = [
        {
            "game": game,
            "period": period,
            "start": start,
            "points": sum(result.points for result in played),
            "played": len(played),
            "won": sum(result.state == "won" for result in played),
        }
        for (game, period, start), played in by_board.items()
    ]
    connection.execute(delete(totals).filter_by(player_id=player))
    if rows:
        connection.execute(insert(totals).values(player_id=player), rows)
