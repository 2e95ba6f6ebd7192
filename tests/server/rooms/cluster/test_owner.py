"""The owner of a race answers every command from another node."""

from samedeal_server.rooms.router import RoomRouter
from tests.support.failures import take_logged


async def test_a_command_that_raises_on_the_owner_is_answered_as_an_error(
    start_nodes, monkeypatch, caplog
):
    owner, other = await start_nodes()
    (player,) = await owner.running_race(1)
    await other.race(player.code)
    with monkeypatch.context() as patch:
        patch.setattr(owner.services[RoomRouter], "run_here", None)
        answer = await other.request("GET", f"/api/races/{player.code}")
    assert answer.error == (500, "internal_error")
    assert take_logged(caplog) == ["a command from another node failed"]
    assert (await other.race(player.code))["status"] == "running"
