import pytest

from tests.support.features.daily import pass_days, play_daily, play_out
from tests.support.features.matches import rated_race
from tests.support.features.people import new_club, new_event, play_deal
from tests.support.lines import winning_line
from tests.support.wire import eventually

FRESH_DEALS_TO_SPARE = """
    SELECT game FROM deals WHERE game = 'freecell' AND state = 'pooled'
    GROUP BY game HAVING count(*) >= 30"""


@pytest.fixture
async def server(serve):
    return await serve(frozen=True)


async def race(server, *guests, game="freecell", **config):
    code = await server.new_race(guests[0], game, seats=len(guests), **config)
    return await server.start(code, *guests)


async def win_alone(server, guest, seconds, **config):
    [socket] = await race(server, guest, **config)
    server.clock.advance(seconds)
    line = winning_line("freecell")[1] if config else await server.winning_line(socket.code)
    await socket.play(line)
    await socket.close()


async def results_of(server, guest, by=None):
    """Oldest first."""
    return (await server.get(f"/api/players/{guest.id}/results", by=by))["results"][::-1]


async def race_run(server, guest, code, of):
    ghost = await server.post(f"/api/races/{code}/runs/{of.id}", by=guest)
    return await play_out(server, (await server.start(ghost["code"], guest))[0], seconds=10)


async def test_a_result_names_its_kind_and_its_opponents(serve):
    server = await serve()  # the queue needs time to pass
    north, south = await server.guest("North"), await server.guest("South")
    await win_alone(server, north, 10)
    await play_daily(server, north)
    await play_deal(server, await new_event(server, await new_club(server, north), north), north)
    for sockets in await rated_race(server, north, south), await race(server, north, south):
        await sockets[1].play([{"type": "restart"}])
        for socket in sockets:
            await socket.tell("resign")
    await race_run(server, north, sockets[0].code, south)

    results = await results_of(server, north, by=north)
    kinds = ["practice", "daily", "event", "quick_match", "friendly", "ghost"]
    assert [result["kind"] for result in results] == kinds
    person = {
        "player": south.id,
        "name": "South",
        "kind": "person",
        "ghost_of": None,
        "bot_account": False,
    }
    ghost = {
        "player": "ghost",
        "name": "Ghost of South",
        "kind": "ghost",
        "ghost_of": "South",
        "bot_account": False,
    }
    assert [result["opponents"] for result in results] == [[], [], [], [person], [person], [ghost]]


async def test_a_large_race_names_its_three_best_placed_opponents(server):
    sockets = await server.running_race(6)
    line = await server.winning_line(sockets[0].code)
    for socket in sockets[:1:-1]:
        server.clock.advance(10)
        await socket.play(line)
    [result] = await results_of(server, sockets[4].guest)
    assert [who["name"] for who in result["opponents"]] == ["Player 6", "Player 4", "Player 3"]
    assert result["players"] == 6


async def test_a_result_names_its_deal_only_once_that_is_open(server):
    first, last = await server.running_race(2)
    await first.tell("resign")
    await play_daily(server, first.guest)
    assert [result["deal"] for result in await results_of(server, first.guest)] == [None, None]

    await last.tell("resign")
    await pass_days(server)
    await win_alone(server, first.guest, 10, deal=winning_line("freecell")[0])
    for result in await results_of(server, first.guest):
        assert result["deal"] == (await server.race(result["code"]))["deal"] is not None


async def test_a_hint_is_told_apart_from_a_chosen_deal(server):
    guest, chosen = await server.guest(), {"deal": winning_line("freecell")[0]}
    for config, hinted in ({}, False), ({}, True), (chosen, False), (chosen, True):
        [socket] = await race(server, guest, **config)
        if hinted:
            await server.post(f"/api/races/{socket.code}/hint", by=guest)
        await socket.tell("resign")
        result = (await results_of(server, guest))[-1]
        assert (result["hinted"], result["ranked"]) == (hinted, not hinted and not config)


async def test_only_the_player_and_the_club_see_an_event_in_their_results_and_stats(server):
    north, member, applicant, stranger = [await server.guest() for _ in range(4)]
    club = await new_club(server, member, north, approval=True)
    await server.post("/api/memberships", {"invitation": club["invitation"]}, by=applicant)
    await new_club(server, stranger, north)
    public = [await play_daily(server, north, seconds=90)]
    attempt = await play_deal(server, await new_event(server, club, member), north, seconds=30)
    await pass_days(server)
    private = [attempt, await race_run(server, north, attempt, north)]

    async def seen_by(viewer):
        path = f"/api/players/{north.id}"
        page = await server.get(f"{path}/results?limit=1&game=freecell", by=viewer)
        games = (await server.get(f"{path}/stats", by=viewer))["games"]
        [stats] = [game for game in games if game["played"]]
        codes = [result["code"] for result in await results_of(server, north, viewer)]
        assert (page["results"][0]["code"], page["next"] is None) == (codes[-1], len(codes) == 1)
        assert stats["played"] == stats["won"] == len(codes)
        return codes, stats["best"][0]["code"]

    for viewer in north, member:
        assert await seen_by(viewer) == (public + private, attempt)
    for viewer in None, stranger, applicant:
        assert await seen_by(viewer) == (public, public[0])


async def test_results_page_back_from_the_newest_and_narrow_to_a_game(server):
    guest, codes = await server.guest(), []
    for game in ("freecell", "munger", "freecell"):
        [socket] = await race(server, guest, game=game)
        await socket.tell("resign")
        codes.insert(0, socket.code)
    codes.insert(0, await play_daily(server, guest, "athena"))
    path = f"/api/players/{guest.id}/results"

    first = await server.get(f"{path}?limit=2")
    second = await server.get(f"{path}?limit=2&before={first['next']}")
    assert [r["code"] for r in first["results"] + second["results"]] == codes
    assert second["next"] is None
    assert [r["daily"] for r in first["results"]] == ["2031-03-12", None]
    assert first["results"][0]["ended_at"] == "2031-03-12T12:00:00Z"
    assert [r["code"] for r in (await server.get(f"{path}?game=Munger"))["results"]] == [codes[2]]


async def test_a_result_has_the_same_standing_as_its_race_before_and_after_the_finish(server):
    winner, quitter, last = await server.running_race(3)
    await winner.play(await server.winning_line(winner.code))
    for leaver, places in ((quitter, [1, None]), (last, [1, 2])):
        await leaver.tell("resign")
        standings = {s["player"]: s for s in (await server.race(winner.code))["standings"]}
        for socket, place in zip((winner, quitter), places, strict=True):
            [result] = (await server.get(f"/api/players/{socket.guest.id}/results"))["results"]
            assert result["standing"] == standings[socket.guest.id]
            assert (result["players"], result["standing"]["place"]) == (3, place)


async def test_best_times_are_the_five_fastest_wins_that_are_ranked_and_not_held(serve):
    server = await serve(frozen=True, fair_play=True, pool_size=30)
    guest = await server.guest()
    await eventually(lambda: server.sql(FRESH_DEALS_TO_SPARE))
    for seconds in (170, 150, 1, 190, 160, 180):
        await win_alone(server, guest, seconds)
    await win_alone(server, guest, 30, deal=winning_line("freecell")[0])
    await play_daily(server, guest, seconds=140)
    [lost] = await race(server, guest)
    await lost.tell("resign")

    games = {g["game"]: g for g in (await server.get(f"/api/players/{guest.id}/stats"))["games"]}
    freecell = games["freecell"]
    assert (freecell["played"], freecell["won"], freecell["streak"]) == (9, 8, 1)
    assert [r["standing"]["time_ms"] // 1000 for r in freecell["best"]] == [140, 150, 160, 170, 180]
    assert games["munger"] == {"game": "munger", "played": 0, "won": 0, "streak": 0, "best": []}


async def test_versus_counts_only_finished_races_that_both_played(server):
    north, east, south = [await server.guest() for _ in range(3)]
    for moves in ((2, 0), (2, 0), (0, 2), (0, 0)):
        for socket, count in zip(await race(server, north, east), moves, strict=True):
            await socket.play([{"type": "restart"}] * count)
            await socket.tell("resign")
    for socket in (
        *await race(server, north, south),
        *(await race(server, north, east, south))[:2],
    ):
        await socket.tell("resign")

    async def versus(one, other):
        return await server.get(f"/api/players/{one.id}/versus/{other.id}")

    assert await versus(north, east) == {"wins": 2, "losses": 1, "ties": 1}
    assert await versus(east, north) == {"wins": 1, "losses": 2, "ties": 1}
    assert await versus(east, south) == {"wins": 0, "losses": 0, "ties": 0}


async def test_unknown_players_and_bad_queries_get_clear_errors(server):
    known = (await server.guest()).id
    for path, error in {
        "nobody/results": (404, "not_found"),
        "nobody/stats": (404, "not_found"),
        f"{known}/versus/nobody": (404, "not_found"),
        f"{known}/versus/{known}": (400, "bad_request"),
        f"{known}/results?game=chess": (400, "unknown_game"),
        f"{known}/results?before={2**63}": (400, "bad_request"),
    }.items():
        assert (await server.request("GET", f"/api/players/{path}")).error == error
    far_back = await server.get(f"/api/players/{known}/results?before={2**63 - 1}")
    assert far_back == {"results": [], "next": None}


async def test_practice_from_a_position_is_in_the_history_but_not_in_the_totals(server):
    north = await server.guest("North")
    [first] = await race(server, north, deal={"number": 1})
    await first.play([{"type": "move", "from": "t1", "to": "c"}])
    await first.tell("resign")
    position = {"code": first.code, "player": north.id, "move": 1}
    code = (await server.post("/api/races", {"from": position}, by=north))["code"]
    await (await server.start(code, north))[0].tell("resign")

    whole, branched = await results_of(server, north)
    assert (whole["branched"], branched["branched"]) == (False, True)
    assert branched["deal"] == (await server.race(code))["deal"]
    games = (await server.get(f"/api/players/{north.id}/stats"))["games"]
    assert sum(game["played"] for game in games) == 1
