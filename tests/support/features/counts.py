"""The boards' counts and the runs of won dailies, beside a recount of them."""

from importlib import import_module

from sqlalchemy import text

MIGRATION = import_module("samedeal_server.migrations.versions.0021_board_counts_and_runs")
_COUNTS = text(
    "SELECT game, period, start, bucket, sum(entries), sum(claimed) FROM board_counts "
    "GROUP BY 1, 2, 3, 4 HAVING sum(entries) <> 0 OR sum(claimed) <> 0"
)
_RUNS = text("SELECT * FROM daily_runs")


async def recount(server):
    """Counts rows that a test has written straight into the tables."""
    await server.database.write(MIGRATION.recount)


def assert_equal_to_recount(connection):
    def stored():
        return [set(connection.execute(rows)) for rows in (_COUNTS, _RUNS)]

    kept = stored()
    with connection.begin_nested() as trial:
        MIGRATION.recount(connection)
        assert kept == stored()
        trial.rollback()
