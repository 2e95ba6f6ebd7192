from itertools import cycle

from samedeal_server.common.limits import Rate
from samedeal_server.features.hints import service as hint_service
from samedeal_server.features.hints.service import HintService


async def test_hints_from_any_node_keep_to_one_line_for_one_search(start_nodes, monkeypatch):
    monkeypatch.setattr(hint_service, "HINTS_PER_PLAYER", Rate("hints", "hints", 1, 3600, burst=1))
    owner, other = await start_nodes(rate_limits=True)
    [socket] = await owner.running_race(1, deal={"number": 1})
    for node in cycle([other, owner]):
        if (await node.race(socket.code))["status"] == "finished":
            break
        hint = await node.post(f"/api/races/{socket.code}/hint", by=socket.guest)
        await socket.play([hint["action"] | {"auto": True}])
    assert await owner.sql("SELECT state FROM results") == [("won",)]
    assert owner.services[HintService].solver.pid is None
