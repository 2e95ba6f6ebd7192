"""A result hook that raises loses no win, stops no other race, and leaves nothing half done."""

from contextlib import suppress

import pytest
from sqlalchemy.exc import DBAPIError

from samedeal_server.common.metrics import Metrics
from samedeal_server.features.leaderboards import total_queries
from samedeal_server.features.ratings import queries as ratings
from samedeal_server.mounted import FEATURES
from samedeal_server.rooms.store.result_hooks import (
    PlacesStored,
    ResultHooks,
    ResultsRevised,
    ResultsStored,
)
from tests.support.failures import failures_counted, take_logged
from tests.support.features.daily import play_daily
from tests.support.features.matches import rated_race, rating
from tests.support.lines import winning_line
from tests.support.storage.contents import command
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


def in_python(connection):
    raise RuntimeError("injected")


def in_sql(connection):
    connection.exec_driver_sql("SELECT no_such_column FROM totals")


def swallowed(connection):
    with suppress(DBAPIError):
        in_sql(connection)


def losing_the_connection(connection):
    connection.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")


def break_after(patch, module, name, fault=in_python, times=1000):
    """Lets that query do all its writing, and then fail."""
    original, left = getattr(module, name), iter(range(times, 0, -1))

    def failing(connection, *arguments, **options):
        original(connection, *arguments, **options)
        if next(left, 0):
            fault(connection)

    patch.setattr(module, name, failing)


async def catch_up(server):
    await server.services[ResultHooks].catch_up(server.database, server.clock)


TOTALS = 7
"""A result adds to three boards of its game, and four overall."""


async def totals(server):
    return await server.sql("SELECT played, won FROM totals")


async def win_a_match(server, *guests):
    winner, loser = await rated_race(server, *guests)
    await winner.play(await server.winning_line(winner.code))
    await loser.send({"type": "resign"})
    return await winner.finished()


@pytest.mark.parametrize("fault", [in_python, in_sql])
async def test_a_win_is_kept_and_its_totals_follow_once_after_a_restart(
    still, monkeypatch, caplog, fault
):
    (bystander,) = await still.running_race(1, deal=DEAL)
    with monkeypatch.context() as patch:
        break_after(patch, total_queries, "add_to_totals", fault)
        break_after(patch, total_queries, "recount_totals", fault)
        await play_daily(still, await still.guest())
        await bystander.play(LINE)
        assert await still.sql("SELECT state FROM results") == [("won",), ("won",)]
        assert failures_counted(still.services[Metrics], "hook") == 1
        await catch_up(still)
        assert await totals(still) == []
        assert len(await still.sql("SELECT * FROM pending_hooks")) == 1
    assert take_logged(caplog) == [
        "the hook count_results failed",
        "the hook recount_revised failed",
    ]

    await still.restart()
    assert await eventually(lambda: totals(still)) == [(1, 1)] * TOTALS
    await catch_up(still)
    assert await totals(still) == [(1, 1)] * TOTALS
    assert await still.sql("SELECT * FROM pending_hooks") == []


@pytest.mark.databases("postgresql")
@pytest.mark.parametrize("fault", [swallowed, losing_the_connection])
async def test_a_hook_that_spoils_its_transaction_loses_no_win(still, monkeypatch, caplog, fault):
    with monkeypatch.context() as patch:
        break_after(patch, total_queries, "add_to_totals", fault)
        await play_daily(still, await still.guest())
    assert take_logged(caplog) == ["the hook count_results failed"]
    assert await still.sql("SELECT state FROM results") == [("won",)]
    await catch_up(still)
    assert await totals(still) == [(1, 1)] * TOTALS


@pytest.mark.databases("postgresql")
async def test_no_write_is_taken_for_stored_after_it_has_swallowed_an_error(server):
    with pytest.raises(RuntimeError, match="aborted the transaction"):
        await server.database.write(swallowed)


async def test_a_hook_that_fails_only_once_still_commits_with_its_result(still, monkeypatch):
    break_after(monkeypatch, total_queries, "add_to_totals", times=1)
    await play_daily(still, await still.guest())
    assert await totals(still) == [(1, 1)] * TOTALS
    assert await still.sql("SELECT * FROM pending_hooks") == []


async def test_neither_player_is_rated_until_both_can_be(server, monkeypatch, caplog):
    guests = await server.guest("North"), await server.guest("South")
    with monkeypatch.context() as patch:
        break_after(patch, ratings, "_store_ratings")
        await win_a_match(server, *guests)
    assert take_logged(caplog) == ["the hook rate_finished failed"]
    assert await server.sql("SELECT * FROM rating_changes") == []
    assert await server.sql("SELECT * FROM ratings") == []
    assert await server.sql("SELECT * FROM tickets") == []

    await catch_up(server)
    won, lost = [await rating(server, guest) for guest in guests]
    assert (won["races"], lost["races"]) == (1, 1)
    assert won["rating"] > lost["rating"]


async def test_a_strike_whose_hook_fails_changes_nothing(still, monkeypatch):
    code = await play_daily(still, await still.guest())
    break_after(monkeypatch, total_queries, "recount_totals")
    with pytest.raises(RuntimeError, match="injected"):
        await command("result", "strike", code, "--database", still.settings.database)
    assert (await still.get("/api/daily/freecell/leaderboard"))["total"] == 1
    assert await totals(still) == [(1, 1)] * TOTALS


def test_every_feature_that_follows_results_can_catch_up():
    hooked = [{hook.fact for hook in feature.hooks} for feature in FEATURES]
    following = [facts for facts in hooked if facts & {ResultsStored, PlacesStored}]
    assert following
    assert all(ResultsRevised in facts for facts in following)
