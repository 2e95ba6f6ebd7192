"""Keeps each player's running totals, and the counts of the boards that their dailies are on."""

from collections import defaultdict
from datetime import date
from typing import Final

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from samedeal_server.db.tables.races import challenges, results
from samedeal_server.db.tables.rankings import board_counts, totals
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.leaderboards.count_queries import (
    BOARD_COUNTS,
    Entry,
    add_counts,
    adding_to,
    count_claim,
    move_entries,
    summed,
)
from samedeal_server.features.leaderboards.queries import on_day_board
from samedeal_server.features.leaderboards.rules import Board, boards_of, bucket_keys
from samedeal_server.features.players.name_queries import has_account
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultStored

_ENTRY: Final = totals.c["game", "period", "start", "points"]
# A player's dailies may end on two nodes at once, and both add to the same overall rows.
_ADD: Final = {
    name: upsert.returning(*_ENTRY, totals.c.played)
    for name, upsert in adding_to(totals, "points", "played", "won").items()
}
DAILY_RESULTS: Final = (
    select(*results.c["game", "challenge_id", "rank_key", "points", "state"], challenges.c.day)
    .join(challenges)
    .where(results.c.player_id == bindparam("player"), challenges.c.day.is_not(None))
)
COUNTED_RESULTS: Final = DAILY_RESULTS.where(results.c.held_code.is_(None))
_IN_BUCKET: Final = BOARD_COUNTS, board_counts.c.bucket == bindparam("bucket")
_UNCOUNTED: Final = select(
    func.count() - summed(board_counts.c.entries, *_IN_BUCKET),
    func.count().filter(has_account(results.c.player_id))
    - summed(board_counts.c.claimed, *_IN_BUCKET),
).where(
    on_day_board(bindparam("challenge")),
    results.c.rank_key >= bindparam("bucket"),
    results.c.rank_key < bindparam("stop"),
)


def counted_day(result: ResultStored) -> date | None:
    """Returns the day of a daily's result, unless it is held."""
    if result.config.kind_rules.counts_for != "daily_boards" or result.is_held:
        return None
    assert result.config.challenge is not None
    return result.config.challenge.day


def count_result(connection: Connection, result: ResultStored) -> None:
    if day := counted_day(result):
        add_to_totals(connection, result, day)


def recount_revised(connection: Connection, revised: ResultsRevised) -> None:
    if revised.in_challenge:
        recount_totals(connection, revised.player_id)
        _recount_days(connection, revised.player_id, revised.race_id)


def follow_claim(connection: Connection, changed: ClaimChanged) -> None:
    player = changed.player_id
    entries = [
        (Board(*board), points)
        for *board, points in connection.execute(select(*_ENTRY).filter_by(player_id=player))
    ]
    for result in connection.execute(COUNTED_RESULTS, {"player": player}):
        entries.append((Board(result.game, "day", result.day), result.rank_key))
    count_claim(connection, entries, claimed=changed.claimed)


def add_to_totals(connection: Connection, result: ResultStored, day: date) -> None:
    game, player, points = result.config.game, result.player_id, result.points
    amounts = {"player_id": player, "points": points, "played": 1, "won": int(result.won)}
    rows = [board._asdict() | amounts for board in boards_of(game, day)]
    before, after = [], [(Board(game, "day", day), result.rank_key)]
    for *board, total, played in connection.execute(_ADD[connection.dialect.name], rows):
        after.append((Board(*board), total))
        if played > 1:
            before.append((Board(*board), total - points))
    move_entries(connection, player, before, after)


def recount_totals(connection: Connection, player: str) -> None:
    """Rebuilds the player's totals from their results, after one has been held or released."""
    by_board = defaultdict(list)
    for result in connection.execute(COUNTED_RESULTS, {"player": player}):
        for board in boards_of(result.game, result.day):
            by_board[board].append(result)
    points = {board: sum(each.points for each in played) for board, played in by_board.items()}
    rows = [
        {
            **board._asdict(),
            "points": points[board],
            "played": len(played),
            "won": sum(result.state == "won" for result in played),
        }
        for board, played in by_board.items()
    ]
    deleted = connection.execute(delete(totals).filter_by(player_id=player).returning(*_ENTRY))
    before = [(Board(*board), total) for *board, total in deleted]
    if rows:
        connection.execute(insert(totals).values(player_id=player), rows)
    move_entries(connection, player, before, points.items())


def _recount_days(connection: Connection, player: str, race_id: int | None) -> None:
    """Recounts the buckets of the player's results, as nothing says whether those were counted."""
    if connection.dialect.name == "postgresql":
        # Two recounts of one bucket at once would both add the results that a hook has missed.
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('samedeal recount'))")
    revised = DAILY_RESULTS.where(results.c.race_id == race_id) if race_id else DAILY_RESULTS
    changes: dict[Entry, tuple[int, int]] = {}
    for result in connection.execute(revised, {"player": player}).all():
        board, keys = Board(result.game, "day", result.day), bucket_keys(result.rank_key)
        bucket = {"challenge": result.challenge_id, "bucket": keys.start, "stop": keys.stop}
        entries, claimed = connection.execute(_UNCOUNTED, board._asdict() | bucket).one()
        if entries or claimed:
            changes[board, keys.start] = entries, claimed
    add_counts(connection, changes)
