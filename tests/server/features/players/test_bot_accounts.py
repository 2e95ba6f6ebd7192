import html

import aiohttp

from tests.support.features.matches import queue
from tests.support.features.overlays import new_key, open_overlay, shows
from tests.support.features.people import PASSWORD, new_club, new_event, operate
from tests.support.features.social import challenge, follow, online, shows_as
from tests.support.features.tournaments import new_cup
from tests.support.storage.contents import command

# Each way to play tries to get the bot a race, and returns its code and the bot's rivals.


class Refused(Exception):
    pass


async def entered(server, path, bot):
    answer = await server.request("POST", path, by=bot)
    if answer.status >= 400:
        raise Refused("{} {}: {}".format(*answer.error, answer.body["message"]))
    return answer.body["code"]


async def played_by(server, person):
    [socket] = await server.start(await server.new_race(person, seats=1), person)
    await socket.play((await server.winning_line(socket.code))[:1])
    await socket.tell("resign")
    return socket.code


async def practice(server, bot, north):
    return await server.new_race(bot, seats=1, bots=False, listed=True), []


async def practice_from_a_position(server, bot, north):
    source = {"code": await played_by(server, north), "player": north.id, "move": 0}
    return (await server.post("/api/races", {"from": source}, by=bot))["code"], []


async def any_ghost(server, bot, north):
    return await entered(server, "/api/ghosts/freecell", bot), []


async def a_persons_run(server, bot, north):
    code = await played_by(server, north)
    return await entered(server, f"/api/races/{code}/runs/{north.id}", bot), []


async def race_that_allows_bots(server, bot, north):
    return await server.new_race(north, seats=2, bots=True, listed=True), [north]


async def match_that_allows_bots(server, bot, north):
    return await server.new_race(north, seats=2, bots=True, first_to=1), [north]


async def rematch(server, bot, north):
    code = await server.new_race(north, seats=2, bots=True)
    for socket in await server.start(code, bot, north):
        await socket.tell("resign")
    return await entered(server, f"/api/races/{code}/rematch", bot), [north]


async def own_race(server, bot, north):
    return await server.new_race(bot, seats=2, bots=True), [north]


async def challenging(server, bot, north):
    return (await challenge(server, bot, north))["code"], [north]


async def being_challenged(server, bot, north):
    return (await challenge(server, north, bot))["code"], [north]


async def ordinary_race(server, bot, north):
    return await server.new_race(north, seats=2), [north]


async def own_race_without_bots(server, bot, north):
    return await server.new_race(bot, seats=2), [north]


async def a_persons_practice(server, bot, north):
    return await server.new_race(north, seats=1), []


async def quick_match(server, bot, north):
    await queue(server, bot)


async def daily(server, bot, north):
    await entered(server, "/api/daily/freecell", bot)


async def event(server, bot, north):
    path = await new_event(server, await new_club(server, north, bot), north)
    await entered(server, f"{path}/deals/1", bot)


async def tournament(server, bot, north):
    cup = await new_cup(server, north, start=False)
    await entered(server, f"/api/tournaments/{cup.id}/entries", bot)


PLAYS, HANDSHAKE = "plays", "403 at the handshake"
REFUSED = "403 bot_account: a bot account cannot enter "
WAYS = {
    practice: PLAYS,
    practice_from_a_position: PLAYS,
    any_ghost: PLAYS,
    a_persons_run: PLAYS,
    race_that_allows_bots: PLAYS,
    match_that_allows_bots: PLAYS,
    rematch: PLAYS,
    own_race: PLAYS,
    challenging: PLAYS,
    being_challenged: PLAYS,
    ordinary_race: HANDSHAKE,
    own_race_without_bots: HANDSHAKE,
    a_persons_practice: HANDSHAKE,
    quick_match: HANDSHAKE,
    daily: REFUSED + "today's daily",
    event: REFUSED + "an event",
    tournament: REFUSED + "a tournament",
}


async def test_every_way_to_play_is_refused_or_counts_for_nothing(serve):
    server = await serve(fair_play=True)
    for way, expected in WAYS.items():
        bot, north = await server.bot(), await server.guest("North")
        try:
            code, rivals = await way(server, bot, north)
            sockets = await server.start(code, bot, *rivals)
        except aiohttp.WSServerHandshakeError as error:
            outcome = f"{error.status} at the handshake"
        except Refused as refusal:
            outcome = str(refusal)
        else:
            outcome = PLAYS
            await win_for_nothing(server, way, north, *sockets)
        assert outcome.startswith(expected), (way, outcome)


async def win_for_nothing(server, way, north, socket, *rivals):
    bot, code = socket.guest, socket.code
    if socket.race["branched"]:  # The server knows no winning line from a position.
        await socket.play([{"type": "move", "from": "t1", "to": "c1"}])
        await socket.tell("resign")
    else:
        await socket.play(await server.winning_line(code))
    for rival in rivals:
        await rival.tell("resign")
    race = await socket.finished()
    assert (race["bots"], race["ranked"], race["rated"]) == (True, False, False), way
    for each in race["standings"]:
        assert (each["bot_account"], each["held"]) == (each["player"] == bot.id, None), way
        assert each["kind"] == "person" or each["player"] == "ghost", way

    page = f"/api/players/{bot.id}"
    assert (await server.get(f"{page}/results"))["results"][0]["standing"]["bot_account"], way
    assert not any(each["played"] for each in (await server.get(f"{page}/stats"))["games"]), way
    assert (await server.get(f"{page}/progress/freecell"))["played"] == 0, way
    assert not any((await server.get(f"/api/players/{north.id}/versus/{bot.id}")).values()), way
    assert (await server.get(f"/api/players/{north.id}/matches"))["lost"] == 0, way
    assert (await server.get("/api/lobby"))["recent"] == [], way
    run = await server.request("POST", f"/api/races/{code}/runs/{bot.id}", by=north)
    assert run.error == (409, "no_run"), way
    ghost = await server.post("/api/ghosts/freecell", by=north)
    assert not any(each["ghost_of"] for each in ghost["standings"]), way


async def test_a_bot_account_watches_where_it_cannot_sit_even_after_a_rename(server):
    bot, north = await server.bot(), await server.guest("North")
    code = await server.new_race(north, seats=2)
    refusal = await server.request("GET", f"/ws/{code}", by=bot, headers=UPGRADE)
    assert refusal.error == (403, "bot_account")
    assert "does not allow bots" in refusal.body["message"]
    watcher = await server.connect(code, bot, watch=True)
    await server.request("PATCH", "/api/me", {"name": "South"}, by=bot)
    await watcher.send({"type": "ready"})
    assert (await watcher.next("error"))["code"] == "not_seated"
    assert (await server.race(code))["standings"] == []


UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


async def test_a_bot_account_stays_one(server):
    bot, north = await server.bot(), await server.guest("North")
    assert (bot.bot_account, north.bot_account) == (True, False)
    socket = await server.connect(await server.new_race(north, bots=True), bot)

    async def is_seated_as(name):
        race = await socket.race_where(lambda race: race["standings"][0]["name"].startswith(name))
        return race["standings"][0]["bot_account"]

    undone = await server.request("PATCH", "/api/me", {"name": "East", "bot": False}, by=bot)
    assert undone.error == (400, "bad_request")
    await server.post("/api/me/claim", {"name": "Robot", "password": PASSWORD}, by=north)
    assert await is_seated_as("Robot #")
    await operate(server, "player", "rename", bot.id, "West")
    assert "[bot] West" in await operate(server, "player", "find", "West")
    transfer = await server.post("/api/me/transfer", by=bot)
    answers = [
        (await server.request("PATCH", "/api/me", {"name": "East"}, by=bot)).body,
        await server.post("/api/session", {"transfer": transfer["code"]}),
        await server.post("/api/me/claim", {"name": "South", "password": PASSWORD}, by=bot),
        await server.post("/api/tokens", {"name": "South", "password": PASSWORD}),
        await server.post("/api/session", {"name": "South", "password": PASSWORD}),
        (await server.get("/api/session", by=bot))["player"],
        (await server.get("/api/me/export", by=bot))["player"],
        await server.get(f"/api/players/{bot.id}"),
    ]
    assert [each["bot_account"] for each in answers] == [True] * len(answers)
    assert await is_seated_as("South")
    await server.restart()
    assert (await server.race(socket.code))["standings"][0]["bot_account"]


async def test_a_bot_account_is_labelled_wherever_it_is_named(server):
    bot, north = await server.bot(), await server.guest("[bot] North")
    await follow(server, north, bot)
    await online(server, bot)
    await shows_as(server, bot, is_online=True)
    assert (await server.get("/api/lobby"))["online"] == 0

    club = await new_club(server, north, bot)
    duel = await challenge(server, north, bot, first_to=1)
    code = duel["code"]
    lobby = await server.race(code)
    winner, loser = await server.start(code, bot, north)
    await winner.play(await server.winning_line(code))
    await loser.tell("resign")
    await server.post(f"/api/races/{code}/reactions", {"reaction": "wow"}, by=bot)
    cup = await new_cup(server, bot, start=False)
    paths = [
        "/api/players?name=robot",
        "/api/me/following",
        f"/api/clubs/{club['id']}",
        f"/api/tournaments/{cup.id}",
        f"/api/races/{code}",
        f"/api/races/{code}/series",
        f"/api/races/{code}/review/{bot.id}",
        f"/api/races/{code}/review/{north.id}",
        f"/api/players/{north.id}/results",
        f"/api/players/{north.id}/matches",
    ]
    answers = [await server.get(path, by=north) for path in paths]
    for answer in (duel, lobby, await loser.next("reaction"), *answers):
        labels = {each["name"]: each["bot_account"] for each in named_in(answer)}
        assert (labels["Robot"], labels.get(north.name, False)) == (True, False), answer

    page = await server.get(f"/r/{code}")
    assert '[bot] Robot beat "[bot] North" at FreeCell' in html.unescape(page)
    assert "[bot] Robot on Samedeal" in await server.get(f"/players/{bot.id}")
    own = await server.get(f"/api/players/{bot.id}/stats", by=bot)
    assert sum(each["won"] for each in own["games"]) == 1


async def test_a_bot_account_and_its_race_outlast_a_backup_and_show_on_an_overlay(
    serve, new_database
):
    server = await serve()
    target = new_database("postgresql" if server.database.is_sqlite else "sqlite")
    bot, north = await server.bot(), await server.guest("[bot] North")
    code = await server.new_race(north, seats=2, bots=True)
    await server.start(code, bot, north)
    key = await new_key(server, north, race=code)
    saved = await command("backup", "-", env={"SAMEDEAL_DATABASE": server.settings.database})
    await command("restore", "-", "--database", target, input=saved.stdout_bytes)

    restored = await serve(target)
    race = await shows(await open_overlay(restored, key), status="running")
    assert (await restored.race(code))["bots"]
    labels = {each["name"]: each["bot_account"] for each in race["standings"]}
    assert labels == {"Robot": True, "[bot] North": False}
    refusal = await restored.request("POST", "/api/daily/freecell", by=bot)
    assert refusal.error == (403, "bot_account")


def named_in(value):
    """Yields each object within a JSON value that names a player."""
    if isinstance(value, dict):
        if value.get("name") in ("Robot", "[bot] North"):
            yield value
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from named_in(each)
