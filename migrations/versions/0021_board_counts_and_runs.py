"""Each board's counts and each player's runs of wins, counted from what was played so far."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, islice

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

BATCH_SIZE = 5000

_BEST_LOSS = 281_495_243_587_584
_ONE_CARD = 2**27

_COUNTED = "challenge_id = challenges.id AND day IS NOT NULL AND held_code IS NULL"
_ENTRIES = sa.text(
    f"""SELECT game, period, start, sort_key, accounts.player_id IS NOT NULL FROM (
        SELECT game, period, start, points AS sort_key, player_id FROM totals
        UNION ALL SELECT game, 'ladder', '{date.min}', rating, player_id
            FROM ratings WHERE on_ladder
        UNION ALL SELECT results.game, 'day', day, rank_key, player_id
            FROM results JOIN challenges ON {_COUNTED}
    ) AS entries LEFT JOIN accounts ON accounts.player_id = entries.player_id"""
).columns(start=sa.Date)
_WINS = sa.text(
    f"""SELECT player_id, results.game, day FROM results JOIN challenges ON {_COUNTED}
    WHERE results.state = 'won' ORDER BY player_id"""
).columns(day=sa.Date)


def upgrade() -> None:
    op.create_table(
        "board_counts",
        sa.Column("game", sa.String, nullable=False),
        sa.Column("period", sa.String, nullable=False),
        sa.Column("start", sa.Date, nullable=False),
        sa.Column("bucket", sa.BigInteger, nullable=False),
        sa.Column("slot", sa.Integer, nullable=False),
        sa.Column("entries", sa.Integer, nullable=False),
        sa.Column("claimed", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint(
            "game", "period", "start", "bucket", "slot", name="pk_board_counts"
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_runs",
        sa.Column("player_id", sa.String, nullable=False),
        sa.Column("last_day", sa.Date, nullable=False),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("first_day", sa.Date, nullable=False),
        sa.PrimaryKeyConstraint("player_id", "last_day", "game", name="pk_daily_runs"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_daily_runs_player_id"),
        sqlite_with_rowid=False,
    )
    op.execute(
        """UPDATE ratings SET on_ladder = false
        WHERE player_id IN (SELECT id FROM players WHERE banned_at IS NOT NULL)"""
    )
    recount(op.get_bind())


def recount(connection: sa.Connection) -> None:
    """Fills both tables afresh. The benchmarks and the tests call this too."""
    for name, rows in {"board_counts": _counts, "daily_runs": _runs}.items():
        table = sa.Table(name, sa.MetaData(), autoload_with=connection, resolve_fks=False)
        connection.execute(sa.delete(table))
        columns, remaining = table.columns.keys(), rows(connection)
        while batch := list(islice(remaining, BATCH_SIZE)):
            named = [dict(zip(columns, row, strict=True)) for row in batch]
            connection.execute(sa.insert(table), named)


def _counts(connection: sa.Connection) -> Iterator[tuple[object, ...]]:
    counts: defaultdict[tuple[object, ...], list[int]] = defaultdict(lambda: [0, 0])
    entries = connection.execute(_ENTRIES.execution_options(yield_per=BATCH_SIZE))
    for game, period, start, key, is_claimed in entries:
        count = counts[game, period, start, _bucket_of(key)]
        count[0] += 1
        count[1] += is_claimed
    return ((*bucket, 0, *counts[bucket]) for bucket in sorted(counts))


def _bucket_of(key: int) -> int:
    width = _ONE_CARD if key >= _BEST_LOSS else 1 << max(0, max(key, ~key).bit_length() - 6)
    return key - key % width


def _runs(connection: sa.Connection) -> Iterator[tuple[object, ...]]:
    wins = connection.execute(_WINS.execution_options(yield_per=BATCH_SIZE))
    for player, own in groupby(wins, lambda win: win.player_id):
        won = defaultdict(set)
        for _, game, day in own:
            won[game].add(day)
            won["overall"].add(day)
        for game, days in won.items():
            firsts = sorted(day for day in days if day - timedelta(days=1) not in days)
            lasts = sorted(day for day in days if day + timedelta(days=1) not in days)
            for first, last in zip(firsts, lasts, strict=True):
                yield player, last, game, first
