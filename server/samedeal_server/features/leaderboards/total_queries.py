"""Keeps each player's running totals, in each game and overall."""

from collections import defaultdict
from datetime import date
from typing import Final

from sqlalchemy import Connection, delete, insert, select
from sqlalchemy.dialects import postgresql, sqlite

from samedeal_server.db.tables.races import challenges, results
from samedeal_server.db.tables.rankings import totals
from samedeal_server.features.leaderboards.rules import boards_of
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultStored

# A player's dailies may end on two nodes at once, and both add to the same overall rows.
_ADD: Final = {
    name: upsert.on_conflict_do_update(
        index_elements=list(totals.primary_key),
        set_={each: totals.c[each] + upsert.excluded[each] for each in ("points", "played", "won")},
    )
    for name, upsert in (
        ("sqlite", sqlite.insert(totals)),
        ("postgresql", postgresql.insert(totals)),
    )
}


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
    amounts = {"player_id": player, "points": points, "played": 1, "won": int(won)}
    rows = [
        {"game": name, "period": period, "start": start, **amounts}
        for name, period, start in boards_of(game, day)
    ]
    connection.execute(_ADD[connection.dialect.name], rows)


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
        for board in boards_of(result.game, result.day):
            by_board[board].append(result)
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
