"""A room that raises is loaded again from the database, and other races go on."""

import logging

import pytest

from samedeal_server.common.metrics import Metrics
from samedeal_server.race.race import Race
from tests.support.failures import failures_counted
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


@pytest.fixture
def fail(monkeypatch):
    """`fail(method, code, times)` breaks a method of that race, and gives the failures so far."""
    for module in "room", "registry":
        logger = logging.getLogger(f"samedeal_server.rooms.{module}")
        monkeypatch.setattr(logger, "disabled", True)

    def fail(method, code, times=1):
        original, failures = getattr(Race, method), []

        def failing(race, *arguments):
            if race.code == code and len(failures) < times:
                failures.append(method)
                raise RuntimeError("injected")
            return original(race, *arguments)

        monkeypatch.setattr(Race, method, failing)
        return failures

    return fail


async def results(server):
    return await server.sql("SELECT state, moves FROM results ORDER BY id")


@pytest.mark.parametrize("method", ["_end_game", "_finish"])
async def test_a_failure_at_time_up_still_ends_the_race_with_every_move(still, fail, method):
    north, south = await still.running_race(2, deal=DEAL, time_limit=45)
    (bystander,) = await still.running_race(1, deal=DEAL)
    await north.play(LINE[:5])
    fail(method, north.code)
    still.clock.advance(45)
    assert await north.close_code() == await south.close_code() == 1012

    async def ended_unattended():
        still.clock.advance(2)
        return await results(still)

    assert await eventually(ended_unattended) == [("timed_out", 5), ("timed_out", 0)]
    assert (await still.race(north.code))["status"] == "finished"
    await bystander.play(LINE[:1])
    assert failures_counted(still.services[Metrics], "room") == 1


async def test_a_winning_move_that_fails_is_not_stored_and_can_be_sent_again(still, fail):
    (player,) = await still.running_race(1, deal=DEAL)
    await player.play(LINE[:-1])
    fail("_finish", player.code)
    await player.send({"seq": len(LINE), **LINE[-1]})
    assert await player.close_code() == 1012
    assert await results(still) == []

    player = await still.connect(player.code, player.guest)
    await player.play(LINE[-1:])
    assert await results(still) == [("won", len(LINE))]


async def test_a_room_that_keeps_failing_is_tried_once_a_minute(still, fail):
    (player,) = await still.running_race(1, deal=DEAL, time_limit=45)
    failures = fail("_finish", player.code, times=4)
    still.clock.advance(45)
    await player.close_code()
    await still.rooms.load_due()
    for _ in range(4):
        answer = await still.request("GET", f"/api/races/{player.code}")
        assert answer.error == (503, "unavailable")
    assert len(failures) == 4
    still.clock.advance(60)
    assert (await still.race(player.code))["status"] == "finished"


async def test_a_race_that_cannot_be_loaded_stops_no_other(still, fail):
    (broken,) = await still.running_race(1, deal=DEAL, time_limit=45)
    (sound,) = await still.running_race(1, deal=DEAL, time_limit=45)
    await sound.play(LINE[:1])
    await still.restart()
    failures = fail("score_seats", broken.code, times=100)
    still.clock.advance(45)
    await still.rooms.load_due()
    assert await results(still) == [("timed_out", 1)]
    tries = len(failures)
    assert (await still.request("GET", f"/ws/{broken.code}")).error == (503, "unavailable")
    assert len(failures) == tries
