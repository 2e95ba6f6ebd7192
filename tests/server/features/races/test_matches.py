"""A match, from its first race to its winner."""

import pytest

from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")


async def rematch(server, socket):
    return await server.post(f"/api/races/{socket.code}/rematch", by=socket.guest)


async def next_race(server, *sockets):
    code = (await rematch(server, sockets[0]))["code"]
    return await server.start(code, *(socket.guest for socket in sockets))


async def decide(server, winner, loser):
    await winner.play((await server.winning_line(winner.code))[:1])
    await winner.tell("resign")
    await loser.tell("resign")
    return (await winner.finished())["match"]


def wins(match):
    return [(entry["player"], entry["wins"]) for entry in match["score"]]


async def test_a_match_outlasts_restarts_and_ends_with_a_winner(still):
    options = {"first_to": 2, "listed": True, "last_call": 30, "boards": "host"}
    north, south = first = await still.running_race(2, house_rules={"auto": False}, **options)
    n, s = north.guest.id, south.guest.id
    assert wins(await decide(still, south, north)) == [(s, 1), (n, 0)]

    north, south = await next_race(still, north, south)
    await north.tell("resign")
    await south.tell("resign")
    await still.restart()
    north, south = await next_race(still, north, south)
    assert wins(north.race["match"]) == [(s, 1), (n, 0)]
    assert (await decide(still, south, north))["winner"] == s
    table = await still.get(f"/api/races/{north.code}/series")
    assert (table["winner"], wins({"score": table["entries"]})) == (s, [(s, 2), (n, 0)])

    again = await rematch(still, north)
    await still.restart()
    assert (await rematch(still, south))["code"] == again["code"]
    assert (await still.race(north.code))["rematch"] == again["code"]
    assert (await still.race(first[0].code))["match"]["winner"] == s
    assert (again["round"], again["match"]["winner"], again["missing"][0]["id"]) == (1, None, s)
    assert again.items() >= options.items()
    assert again["house_rules"] == {"undo": True, "restart": True, "auto": False}
    assert (await still.get(f"/api/races/{again['code']}/series"))["winner"] is None


@pytest.mark.parametrize("resigns", [True, False])
async def test_a_leader_who_leaves_between_races_forfeits(still, resigns):
    north, south = await still.running_race(2, first_to=3)
    await decide(still, north, south)
    code = (await rematch(still, south))["code"]
    waiting = await still.connect(code, south.guest)
    await waiting.tell("ready")
    while (await waiting.next("race"))["deadline_ms"] != 120_000:
        pass
    if resigns:
        await (await still.connect(code, north.guest)).send({"type": "resign"})
    else:
        still.clock.advance(120)

    assert await waiting.close_code() == 1000
    match = waiting.race["match"]
    assert (match["winner"], match["by_forfeit"]) == (south.guest.id, True)
    await still.inbox.check()
    assert (await north.race_where(lambda race: race["match"] == match))["rematch"] is None
    await still.restart()
    assert (await still.race(north.code))["match"] == match
    table = await still.get(f"/api/races/{north.code}/series")
    assert table["winner"] == table["entries"][0]["player"] == south.guest.id
    assert (await rematch(still, north))["round"] == 1


@pytest.mark.databases("sqlite")
async def test_a_player_who_stays_offline_does_not_hold_the_match_up(still):
    north, south = await still.running_race(2, first_to=1, deal=DEAL)
    await north.close()
    await south.play(LINE)
    await south.race_where(lambda race: race["standings"][0]["state"] == "won")
    still.clock.advance(120)
    assert (await south.finished())["match"]["winner"] == south.guest.id


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"first_to": 2, "seats": 1}, "seats"),
        ({"first_to": 11}, "first_to"),
        ({"house_rules": {"redo": False}}, "redo"),
        ({"boards": "friends"}, "boards"),
        ({"last_call": 0}, "last_call"),
    ],
)
async def test_a_bad_option_is_named(still, options, named):
    body = {"game": "freecell", **options}
    answer = await still.request("POST", "/api/races", body, by=await still.guest())
    assert answer.error == (400, "bad_request")
    assert named in answer.body["message"]


async def test_a_rematch_just_after_a_forfeit_begins_a_new_match(still):
    north, south = await still.running_race(2, first_to=2)
    await decide(still, north, south)
    lobby = await still.connect((await rematch(still, north))["code"], north.guest)
    await lobby.send({"type": "resign"})
    await lobby.close_code()
    again = await rematch(still, north)
    assert (again["round"], again["match"]["winner"]) == (1, None)
    assert (await still.get(f"/api/races/{north.code}/series"))["winner"] == south.guest.id
    await still.inbox.check()
    assert (await still.race(north.code))["rematch"] == again["code"]


@pytest.mark.databases("sqlite")
async def test_a_match_does_not_wait_for_a_deleted_player(still):
    north, south = await still.running_race(2, first_to=2)
    await decide(still, south, north)
    waiting = await still.connect((await rematch(still, north))["code"], north.guest)
    await still.post("/api/me/delete", {}, by=south.guest)
    assert await waiting.close_code() == 1000
    assert waiting.race["match"]["winner"] == north.guest.id
