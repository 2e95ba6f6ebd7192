"""A periodic task that raises is logged and counted, and races go on."""

import asyncio

import pytest

from samedeal_server.common.failures import Failures
from samedeal_server.common.metrics import Metrics
from samedeal_server.features.challenges import service as challenges
from samedeal_server.periodic import PeriodicTasks
from tests.support.clock import MovableClock
from tests.support.failures import failures_counted, take_logged
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


async def test_a_failing_task_stores_nothing_stops_no_race_and_runs_again(
    still, monkeypatch, caplog
):
    (player,) = await still.running_race(1, deal=DEAL)

    def failing(connection, now):
        connection.exec_driver_sql("UPDATE players SET name = 'Half done'")
        raise RuntimeError("injected")

    def has_failed(times):
        still.clock.advance(2)
        return failures_counted(still.services[Metrics], "task") >= times

    with monkeypatch.context() as patch:
        patch.setattr(challenges, "any_to_settle", lambda *_: True)
        patch.setattr(challenges, "close_overdue", failing)
        await eventually(lambda: has_failed(2))
        await player.play(LINE)
    assert (await player.finished())["standings"][0]["state"] == "won"
    assert await still.sql("SELECT name FROM players") == [(player.guest.name,)]
    assert set(take_logged(caplog)) == {"the task Challenges.settle failed"}


def test_each_failure_is_counted_but_logged_once_a_minute(caplog):
    clock, metrics = MovableClock(frozen=True), Metrics()
    failures = Failures(clock, metrics)
    for seconds in (0, 59, 1):
        clock.advance(seconds)
        failures.report("task", "update")
    assert take_logged(caplog) == ["the task update failed"] * 2
    assert failures_counted(metrics, "task") == 3


async def test_a_task_that_awaits_something_cancelled_runs_again(caplog):
    clock, metrics = MovableClock(frozen=True), Metrics()
    cancelled = asyncio.get_running_loop().create_future()
    cancelled.cancel()
    tasks = PeriodicTasks(clock, Failures(clock, metrics))
    tasks.every(1, lambda: cancelled)
    running = asyncio.create_task(tasks.run())
    await eventually(lambda: clock.advance(1) or failures_counted(metrics, "task") >= 2)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
