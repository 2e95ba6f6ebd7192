from samedeal_server.rooms.store.result_hooks import ResultHooks
from tests.support.features.people import new_club
from tests.support.features.ties import new_tie


async def play_race(server, code, winner, *losers):
    """Whoever moves at all beats those who resign without a move."""
    sockets = await server.start(code, winner, *losers)
    await sockets[0].play([{"type": "restart"}])
    for socket in sockets:
        await socket.tell("resign")
    await sockets[0].finished()


async def next_race(server, code, guest):
    return (await server.post(f"/api/races/{code}/rematch", by=guest))["code"]


async def matches_of(server, guest, query="", by=None):
    return await server.get(f"/api/players/{guest.id}/matches?{query}", by=by)


async def test_a_decided_match_is_in_each_players_history_and_head_to_head(server):
    north, south, east = [await server.guest(name) for name in ("North", "South", "East")]
    first = await server.new_race(north, seats=2, first_to=2)
    await play_race(server, first, north, south)
    assert (await matches_of(server, north))["matches"] == []
    last = await next_race(server, first, north)
    await play_race(server, last, north, south)

    forfeited = await next_race(server, last, north)
    await play_race(server, forfeited, north, south)
    lobby = await server.connect(await next_race(server, forfeited, north), north)
    await lobby.send({"type": "resign"})
    await lobby.close_code()
    await play_race(server, await server.new_race(east, seats=3, first_to=1), east, north, south)

    page = await matches_of(server, south, "limit=2")
    assert (page["won"], page["lost"], page["matches"][0]["match"]["winner"]) == (1, 2, east.id)
    won = page["matches"][1]
    assert (won["code"], won["match"]["winner"]) == (forfeited, south.id)
    assert won["match"]["by_forfeit"]
    [lost] = (await matches_of(server, south, f"before={page['next']}"))["matches"]
    score = [(entry["name"], entry["wins"]) for entry in lost["match"]["score"]]
    assert (lost["code"], lost["first_to"], score) == (last, 2, [("North", 2), ("South", 0)])
    for rival, record in (south, (1, 1, 3)), (east, (0, 1, 1)):
        shared = await matches_of(server, north, f"against={rival.id}")
        assert (shared["won"], shared["lost"], len(shared["matches"])) == record


async def test_a_clubs_tie_is_hidden_from_strangers_on_both_players_pages(server):
    north, south, member = [await server.guest(name) for name in ("North", "South", "East")]
    club = await new_club(server, member, north, south)
    await play_race(server, await new_tie(server, north, south, club=club["id"]), north, south)
    for viewer, count in (None, 0), (await server.guest(), 0), (member, 1), (south, 1):
        for guest in north, south:
            page = await matches_of(server, guest, by=viewer)
            assert (len(page["matches"]), page["won"] + page["lost"]) == (count, count)
            results = await server.get(f"/api/players/{guest.id}/results", by=viewer)
            assert len(results["results"]) == count
            stats = await server.get(f"/api/players/{guest.id}/stats", by=viewer)
            assert sum(game["played"] for game in stats["games"]) == count
        versus = await server.get(f"/api/players/{south.id}/versus/{north.id}", by=viewer)
        assert versus["losses"] == count


async def test_a_match_whose_hook_was_missed_is_listed_after_catching_up(server):
    north, south = await server.guest("North"), await server.guest("South")
    await play_race(server, await server.new_race(north, seats=2, first_to=1), north, south)
    await play_race(server, await server.new_race(north, seats=2), north, south)
    listed = await matches_of(server, south)
    await server.sql("DELETE FROM match_players WHERE player_id = :id", id=south.id)
    await server.sql("INSERT INTO pending_hooks SELECT id FROM races")
    await server.services[ResultHooks].catch_up(server.database, server.clock)
    assert await matches_of(server, south) == listed
    assert (listed["lost"], len(await server.sql("SELECT * FROM match_players"))) == (1, 2)
