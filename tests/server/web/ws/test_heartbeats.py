import asyncio
from unittest.mock import Mock

from samedeal_server.web.ws.heartbeats import Heartbeats
from tests.support.clock import MovableClock


async def test_each_socket_is_checked_from_when_it_came_until_it_goes():
    clock = MovableClock(frozen=True)
    heartbeats, north, south = Heartbeats(clock, 4), Mock(), Mock()

    async def checks_after_a_second():
        clock.advance(1)
        await asyncio.sleep(0)
        return north.check_heartbeat.call_count, south.check_heartbeat.call_count

    heartbeats.add(north)
    assert await checks_after_a_second() == (0, 0)
    heartbeats.add(south)
    assert [await checks_after_a_second() for _ in range(3)] == [(1, 0), (1, 1), (2, 1)]
    heartbeats.discard(south)
    assert [await checks_after_a_second() for _ in range(2)] == [(2, 1), (3, 1)]
    heartbeats.discard(north)
    assert [await checks_after_a_second() for _ in range(2)] == [(3, 1), (3, 1)]
    heartbeats.add(south)
    assert [await checks_after_a_second() for _ in range(2)] == [(3, 1), (3, 2)]
