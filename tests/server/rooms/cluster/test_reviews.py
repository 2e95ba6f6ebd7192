import asyncio

from samedeal_server.features.reviews.service import Reviews
from tests.support.lines import winning_line
from tests.support.mistakes import losing_move


async def test_every_node_gives_the_same_review_and_its_verdicts_are_kept_once(start_nodes):
    owner, other, third = await start_nodes(3)
    deal, line = winning_line("bakers-game")
    made, mistake = losing_move("bakers-game")
    [socket] = await owner.running_race(1, "bakers-game", deal=deal)
    await socket.play([*line[:made], mistake])
    path = f"/api/races/{socket.code}/review/{socket.guest.id}"
    assert (await other.request("GET", path)).error == (403, "in_play")
    await socket.tell("resign")

    one, another = await asyncio.gather(*(node.get(f"{path}/verdicts") for node in (owner, other)))
    assert one == another
    assert (one["findings"][0]["kind"], one["findings"][0]["move"]) == ("lost", made + 1)
    review = await third.get(path)
    assert review == await owner.get(path)
    assert (review["stretches"], len(review["moves"])) == (one["stretches"], made + 1)
    assert third.services[Reviews].verdicts.solver.pid is None
    assert await owner.sql("SELECT count(*) FROM reviews") == [(1,)]

    branch = {"code": socket.code, "player": socket.guest.id.upper(), "move": made}
    code = (await third.post("/api/races", {"from": branch}, by=socket.guest))["code"]
    [retry] = await other.start(code, socket.guest)
    await retry.play(line[made:])
    assert (await retry.finished())["standings"][0]["state"] == "won"
