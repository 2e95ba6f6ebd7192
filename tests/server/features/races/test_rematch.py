import asyncio

from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")


def ask(server, code, guest):
    return server.request("POST", f"/api/races/{code}/rematch", by=guest)


async def test_everyone_asking_at_once_makes_one_race_with_all_seated(server):
    players = await server.running_race(5, deal=DEAL, time_limit=300)
    for player in players:
        await player.tell("resign")
    answers = await asyncio.gather(*(ask(server, p.code, p.guest) for p in players))
    assert sorted(answer.status for answer in answers) == [200] * 4 + [201]
    (code,) = {answer.body["code"] for answer in answers}
    race = await server.race(code)
    assert {s["player"] for s in race["standings"]} == {p.guest.id for p in players}
    assert (race["round"], race["seats"], race["time_limit"], race["deal"]) == (2, 5, 300, None)
    await players[0].race_where(lambda race: race["rematch"] == code)
    await server.restart()
    assert (await server.race(players[0].code))["rematch"] == code


async def test_a_rematch_is_for_those_whose_own_game_is_over(server):
    done, playing = await server.running_race(2, deal=DEAL)
    await done.tell("resign")
    assert (await ask(server, done.code, playing.guest)).error == (409, "no_rematch")
    assert (await ask(server, done.code, await server.guest())).error == (403, "not_in_race")
    assert (await ask(server, done.code, done.guest)).status == 201


async def test_a_series_keeps_a_host_who_played_and_left(server):
    host, other = await server.running_race(2, deal=DEAL)
    await other.tell("resign")
    await server.restart()
    assert (await ask(server, other.code, other.guest)).body["host"] == host.guest.id


async def test_a_classroom_series_sums_points_with_a_watching_host_and_a_latecomer(server):
    host, north, east, late = [await server.guest(n) for n in ("Host", "North", "East", "Late")]
    first = code = await server.new_race(host, seats=30)
    for pupils in ([north, east], [east, late, north]):
        sockets = [await server.connect(code, pupil) for pupil in pupils]
        for socket in sockets:
            await socket.tell("ready")
        await (await server.connect(code, host, watch=True)).tell("start")
        await sockets[0].next("snapshot")
        await sockets[0].play(await server.winning_line(code))
        for socket in sockets[1:]:
            await socket.tell("resign")
        race = (await ask(server, code, host)).body
        assert (race["host"], race["standings"]) == (host.id, [])
        code = race["code"]

    series = await server.get(f"/api/races/{first}/series")
    assert (series["rounds"], series["latest"]) == (2, code)
    assert [
        (e["name"], e["place"], e["points"], e["wins"], e["races"]) for e in series["entries"]
    ] == [
        ("East", 1, 2, 1, 2),
        ("North", 2, 1, 1, 2),
        ("Late", 3, 0, 0, 1),
    ]
