"""A wait that times out says what it was waiting for."""

from functools import partial

import pytest

from tests.support import wire


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(wire, "waiting", partial(wire.waiting, seconds=0))


@pytest.mark.usefixtures("_impatient")
async def test_eventually_quotes_its_condition_and_what_it_last_saw():
    depth = 3
    with pytest.raises(TimeoutError) as timeout:
        await wire.eventually(lambda: depth > 5, seen=lambda: "a short queue")
    for part in ("lambda: depth > 5", "depth = 3", "last gave False", "a short queue"):
        assert part in str(timeout.value)


async def test_a_socket_names_the_type_and_its_last_messages(server, request):
    (player,) = await server.running_race(1)
    request.getfixturevalue("_impatient")
    with pytest.raises(TimeoutError, match=r"of type diff; the last messages .*'snapshot'"):
        await player.next("diff")
