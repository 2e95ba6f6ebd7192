"""Many players behind one address, on the default limits."""

import asyncio
import logging

import pytest

from samedeal_server.common.limits import Limits
from samedeal_server.features.players.limits import GUESTS_PER_ADDRESS
from samedeal_server.features.races.limits import RACES_PER_PLAYER
from tests.support.clock import MovableClock
from tests.support.lines import winning_line

PUPILS = 100
CONNECTIONS_PER_BROWSER = 6


@pytest.mark.databases("sqlite")
async def test_a_class_plays_through_a_restart_and_reaches_no_limit(serve, peers, caplog):
    server = await serve(frozen=True, rate_limits=True)  # so no bucket refills
    deal, line = winning_line("freecell", 1)

    async def open_pages(path):
        count = PUPILS * CONNECTIONS_PER_BROWSER
        answers = await asyncio.gather(*(peers.get(server, path) for _ in range(count)))
        assert {answer.status for answer in answers} == {200}

    await open_pages("/api/session")
    pupils = await server.running_race(PUPILS, deal=deal)
    code = pupils[0].code
    await asyncio.gather(*(pupil.play(line[:3]) for pupil in pupils))
    peers.close()
    await asyncio.gather(server.restart(), *(pupil.close_code() for pupil in pupils))

    await open_pages(f"/api/races/{code}")
    pupils = await asyncio.gather(*(server.connect(code, pupil.guest) for pupil in pupils))
    await asyncio.gather(*(pupil.play(line[3:6]) for pupil in pupils))
    await asyncio.gather(*(pupil.tell("resign") for pupil in pupils))

    async def look_back_and_go_on(guest):
        await server.get(f"/api/races/{code}/replay/{guest.id}")
        await server.post(f"/api/races/{code}/rematch", by=guest)
        await server.new_race(guest, seats=1, deal=deal)

    await asyncio.gather(*(look_back_and_go_on(pupil.guest) for pupil in pupils))
    assert "has reached its limit" not in caplog.text


@pytest.mark.databases("sqlite")
def test_the_log_says_once_in_a_while_that_an_address_is_at_a_limit(caplog):
    clock = MovableClock(frozen=True)
    limits = Limits(clock, enabled=True)
    for _ in range(21):
        for rate, key in ((GUESTS_PER_ADDRESS, "172.17.0.1"), (RACES_PER_PLAYER, "a player")):
            while not limits.wait(rate, key):
                limits.spend(rate, key)
        clock.advance(60)
    assert [record.levelno for record in caplog.records] == [logging.WARNING] * 3
    assert all(word in caplog.messages[0] for word in ("172.17.0.1", "new guests", "Docker"))
