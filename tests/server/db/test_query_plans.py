"""SQLite plans without statistics, so these plans are also those for a million results."""

import pytest
from sqlalchemy import event

from samedeal_server.features.evidence.queries import _queue
from samedeal_server.features.ghosts.queries import run_near
from samedeal_server.features.tournaments.store.lists import public_tournaments

pytestmark = pytest.mark.databases("sqlite")


def plan(connection, query, *arguments, **options):
    sent = []
    event.listen(connection, "before_cursor_execute", lambda *call: sent.append(call[2:4]))
    query(connection, *arguments, **options)
    sql, values = sent[-1]
    return [step for *_, step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)]


def reads_a_whole_history(steps):
    by_player = [step for step in steps if step.endswith("(player_id=?)")]
    return any(step.split()[1] in ("results", "seats") for step in by_player)


async def test_storing_a_win_does_not_read_the_winners_other_results(server):
    steps = await server.database.write(plan, _queue, (1, "north", "freecell"))
    assert any("results" in step and "(race_id=? AND seat=?)" in step for step in steps)
    assert not reads_a_whole_history(steps)


async def test_a_list_of_tournaments_does_not_read_the_viewers_other_races(server):
    steps = await server.database.read(plan, public_tournaments, "north", limit=20)
    assert any("tournament_races" in step and "round=?" in step for step in steps)
    assert not reads_a_whole_history(steps)


async def test_choosing_a_ghost_starts_from_the_recent_results_and_not_from_all_players(server):
    steps = await server.database.read(plan, run_near, "freecell", "north")
    assert steps[0] == "SEARCH results USING INTEGER PRIMARY KEY (rowid>?)"
