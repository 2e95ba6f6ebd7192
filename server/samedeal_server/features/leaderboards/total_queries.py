"""Keeps each player's running totals, and the counts of the boards that their dailies are on."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, delete, func, insert, select

from samedeal_server.db.reads import PreparedRead
from samedeal_server.db.tables.races import challenges, results
from samedeal_server.db.tables.rankings import board_counts, totals
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.leaderboards.count_queries import (
    BOARD_COUNTS,
    Entry,
    OwnEntry,
    add_counts,
    adding_to,
    count_claim,
    move_entries,
    summed,
)
from samedeal_server.features.leaderboards.queries import on_day_board
from samedeal_server.features.leaderboards.rules import Board, boards_of, bucket_keys
from samedeal_server.features.players.name_queries import has_account
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored, StoredResult

_ENTRY: Final = totals.c["game", "period", "start", "points"]
# A player's dailies may end on two nodes at once, and both add to the same overall rows.
_ADD: Final = {
    name: upsert.returning(totals.c.player_id, *_ENTRY, totals.c.played)
    for name, upsert in adding_to(totals, "points", "played", "won").items()
}
DAILY_RESULTS: Final = (
    select(*results.c["game", "challenge_id", "rank_key", "points", "state"], challenges.c.day)
    .join(challenges)
    .where(results.c.player_id == bindparam("player"), challenges.c.day.is_not(None))
)
COUNTED_RESULTS: Final = DAILY_RESULTS.where(results.c.held_code.is_(None))
_IN_BUCKET: Final = BOARD_COUNTS, board_counts.c.bucket == bindparam("bucket")
_UNCOUNTED: Final = PreparedRead(
    select(
        func.count() - summed(board_counts.c.entries, *_IN_BUCKET),
        func.count().filter(has_account(results.c.player_id))
        - summed(board_counts.c.claimed, *_IN_BUCKET),
    ).where(
        on_day_board(bindparam("challenge")),
        results.c.rank_key >= bindparam("bucket"),
        results.c.rank_key < bindparam("stop"),
    )
)


class _Total(Struct):
    points: int = 0
    played: int = 0
    won: int = 0


def counted_dailies(stored: ResultsStored) -> list[tuple[StoredResult, date]]:
    """Returns the results of dailies that are not held, each with its day."""
    return [
        (result, daily.day)
        for result in stored.results
        if result.config.kind_rules.counts_for == "daily_boards" and not result.is_held
        if (daily := result.config.challenge) and daily.day
    ]


def count_results(connection: Connection, stored: ResultsStored) -> None:
    if dailies := counted_dailies(stored):
        add_to_totals(connection, dailies)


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


def add_to_totals(connection: Connection, dailies: list[tuple[StoredResult, date]]) -> None:
    added = _totals_of((r.player_id, r.config.game, day, r.points, r.won) for r, day in dailies)
    before: list[OwnEntry] = []
    after = [(r.player_id, Board(r.config.game, "day", day), r.rank_key) for r, day in dailies]
    stored = connection.execute(_ADD[connection.dialect.name], _rows_of(added)).all()
    for player, *fields, points, played in stored:
        board = Board(*fields)
        after.append((player, board, points))
        if played > added[player, board].played:
            before.append((player, board, points - added[player, board].points))
    move_entries(connection, before, after)


def recount_totals(connection: Connection, player: str) -> None:
    """Rebuilds the player's totals from their results, after one has been held or released."""
    counted = connection.execute(COUNTED_RESULTS, {"player": player}).all()
    own = _totals_of((player, r.game, r.day, r.points, r.state == "won") for r in counted)
    deleted = connection.execute(delete(totals).filter_by(player_id=player).returning(*_ENTRY))
    before = [(player, Board(*board), points) for *board, points in deleted.all()]
    if own:
        connection.execute(insert(totals), _rows_of(own))
    move_entries(connection, before, ((*key, total.points) for key, total in own.items()))


def _totals_of(
    played: Iterable[tuple[str, str, date, int | None, bool]],
) -> dict[tuple[str, Board], _Total]:
    sums = defaultdict[tuple[str, Board], _Total](_Total)
    for player, game, day, points, won in played:
        assert points is not None
        for board in boards_of(game, day):
            total = sums[player, board]
            total.points += points
            total.played += 1
            total.won += won
    return sums


def _rows_of(sums: dict[tuple[str, Board], _Total]) -> list[dict[str, object]]:
    """Sorts the rows, so that two nodes lock them in the same order."""
    return [
        {"player_id": player, **board._asdict(), **asdict(sums[player, board])}
        for player, board in sorted(sums)
    ]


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
        entries, claimed = _UNCOUNTED.run(connection, board._asdict() | bucket).one()
        changes[board, keys.start] = entries, claimed
    add_counts(connection, changes)
