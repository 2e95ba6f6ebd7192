from samedeal_server.features.overlays.service import CHECK_SECONDS, RESULT_SHOWN_SECONDS
from samedeal_server.race.config import EMPTY_LOBBY_SECONDS
from tests.support.features.overlays import (
    alias_of,
    leaks,
    moves_on,
    new_key,
    open_overlay,
    shows,
)
from tests.support.features.tournaments import new_cup
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


async def guests(server, *names):
    return [await server.guest(name) for name in names]


async def follow(overlay, *players):
    await overlay.send({"type": "follow", "players": list(players)})
    return await overlay.next("board", "error")


async def rematch(server, code, guest):
    return (await server.post(f"/api/races/{code}/rematch", by=guest))["code"]


async def first_wins(winner, loser):
    await winner.play([{"type": "move", "from": "t1", "to": "c1"}])
    for socket in (loser, winner):
        await socket.tell("resign")
    await winner.finished()


async def test_it_sees_what_its_maker_may_and_can_do_nothing_else(server):
    host, north, south = await guests(server, "East", "North", "South")
    code = await server.new_race(host, seats=2, deal=DEAL, boards="host")
    hosts, norths = [
        await open_overlay(server, await new_key(server, maker, race=code))
        for maker in (host, north)
    ]
    await shows(norths, status="lobby", standings=[])
    for command in ({"type": "ready"}, {"type": "start"}, {"type": "announce", "text": "Hello"}):
        await hosts.send(command)
        assert (await hosts.next("error"))["code"] == "bad_message"
    first, second = await server.start(code, north, south)
    for overlay in (hosts, norths):
        await shows(overlay, status="running")

    assert (await follow(norths, alias_of(norths, south)))["code"] == "boards_hidden"
    assert (await follow(hosts, south.id))["code"] == "boards_hidden"
    alias = alias_of(hosts, south)
    assert await follow(hosts, alias) == {
        "type": "board",
        "player": alias,
        "seq": 0,
        "board": second.board,
    }
    diff = await second.act(LINE[0])
    told = await hosts.next("board_diff")
    assert (told["player"], told["seq"], told["changes"]) == (alias, 1, diff["changes"])

    await server.post(f"/api/races/{code}/announcements", {"text": f"Join {code}"}, by=host)
    await first.next("announcement")
    await first.play(LINE)
    await shows(norths, open_boards=[alias_of(norths, south)])
    assert (await follow(norths, alias_of(norths, south)))["board"] == second.board
    next_code = await rematch(server, code, north)
    await second.tell("resign")
    for overlay in (hosts, norths):
        await shows(overlay, status="finished", round=1)
        assert leaks(overlay, code, next_code, host.id, north.id, south.id, DEAL["seed"]) == []


async def test_it_follows_a_match_into_the_next_series_and_through_a_restart(server):
    north, south = await guests(server, "North", "South")
    codes = [await server.new_race(north, seats=2, first_to=2)]
    key = await new_key(server, north, race=codes[0])
    overlay = await open_overlay(server, key)
    for number in (1, 2):
        sockets = await server.start(codes[-1], north, south)
        await shows(overlay, status="running", round=number)
        await first_wins(*sockets)
        await overlay.race_where(lambda race, n=number: race["match"]["score"][0]["wins"] == n)
        ended, winner = overlay.race, alias_of(overlay, north)
        codes.append(await rematch(server, codes[-1], north))
        await moves_on(server, overlay, status="lobby", round=number % 2 + 1)
    assert ended["match"]["winner"] == winner
    assert leaks(overlay, *codes, north.id, south.id) == []

    await server.start(codes[-1], north, south)
    await server.restart()
    race = await shows(await open_overlay(server, key), status="running", round=1)
    assert race["match"]["winner"] is None


async def test_it_keeps_no_lobby_alive_and_never_follows_the_race_that_takes_its_id(server):
    north, south = await guests(server, "North", "South")
    first = await server.new_race(north, seats=2)
    await first_wins(*await server.start(first, north, south))
    in_series = await open_overlay(server, await new_key(server, north, race=first))
    await shows(in_series, status="finished")
    await rematch(server, first, north)
    await shows(in_series, status="lobby", round=2)
    lone_key = await new_key(server, north, race=await server.new_race(north, "munger"))
    lone = await open_overlay(server, lone_key)
    await shows(lone, game="munger")

    server.clock.advance(EMPTY_LOBBY_SECONDS + 60)
    await shows(in_series, status="finished", round=1)
    await lone.race_where(lambda race: race is None)
    await rematch(server, first, south)
    await shows(in_series, status="lobby", round=2)
    await server.new_race(south, "munger")
    assert (await (await open_overlay(server, lone_key)).next("race"))["race"] is None


async def test_it_follows_a_knockout_from_tie_to_tie(server):
    players = await guests(server, "North", "South", "East", "West")
    organiser = await server.guest("Organiser")
    cup = await new_cup(server, organiser, *players, start=False)
    overlay = await open_overlay(server, await new_key(server, organiser, tournament=cup.id))
    assert (await overlay.next("tournament"))["tournament"]["status"] == "open"
    await cup.ask("start")
    by_id, codes = {player.id: player for player in players}, []

    async def open_ties(number):
        schedule = (await cup.show())["schedule"]
        ties = schedule[number]["ties"] if schedule else []
        return all(tie["races"] for tie in ties) and ties

    for number in (0, 1):
        # The lower seeds start first, and a race in play goes before a lobby.
        for tie in reversed(await eventually(lambda number=number: open_ties(number))):
            codes.append(tie["races"][0]["code"])
            pair = [by_id[id_] for id_ in tie["players"]]
            sockets = await server.start(codes[-1], *pair)

            async def is_featured():
                server.clock.advance(CHECK_SECONDS)
                await overlay.catch_up()
                return overlay.race and overlay.race["status"] == "running"

            await eventually(is_featured)
            assert {each["name"] for each in overlay.race["standings"]} == {p.name for p in pair}
            await first_wins(*sockets)
            await shows(overlay, status="finished")

    async def final_table():
        server.clock.advance(CHECK_SECONDS)
        await overlay.catch_up()
        *_, last = (each["tournament"] for each in overlay.received if each["type"] == "tournament")
        return last["status"] == "finished" and last

    table = await eventually(final_table)
    assert table["podium"][0]["name"] == pair[0].name
    assert table["ties"][0]["winner"] == table["podium"][0]["player"]
    assert leaks(overlay, cup.id, organiser.id, *codes, *by_id) == []


async def test_it_shows_a_leagues_round_and_then_its_table(server):
    north, south = await guests(server, "North", "South")
    cup = await new_cup(server, north, north, south, format="league", rounds=1)
    overlay = await open_overlay(server, await new_key(server, south, tournament=cup.id))
    await shows(overlay, status="lobby", kind="tournament")
    code = await cup.play(north, south)
    await shows(overlay, status="finished")
    await cup.until(status="finished")
    server.clock.advance(RESULT_SHOWN_SECONDS)
    await overlay.race_where(lambda race: race is None)
    *_, table = (each["tournament"] for each in overlay.received if each["type"] == "tournament")
    assert [(each["name"], each["points"]) for each in table["standings"]] == [
        ("North", 2),
        ("South", 0),
    ]
    assert leaks(overlay, cup.id, code, north.id, south.id) == []
