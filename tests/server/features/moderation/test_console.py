import asyncio

import pytest

from samedeal_server.features.audit.queries import LINE_LIFE
from samedeal_server.features.evidence.service import Evidence
from samedeal_server.features.moderation.log_queries import remove_old_lines
from samedeal_server.features.tournaments.service import Tournaments
from tests.support.features.daily import pass_days, play_daily
from tests.support.features.moderation import new_moderator, report
from tests.support.features.people import (
    PASSWORD,
    claimed,
    in_hours,
    new_club,
    new_event,
    operate,
    placed,
    play_deal,
    try_sign_in,
)
from tests.support.features.tournaments import guests, new_cup
from tests.support.storage.contents import command
from tests.support.wire import eventually

BOARD = "/api/daily/freecell/leaderboard"
DECIDED = 409, "already_decided"
CONFLICT = 403, "conflict_of_interest"


@pytest.fixture
async def strict(serve):
    return await serve(frozen=True, fair_play=True)


async def messages(server, guest):
    return (await server.get("/api/me/messages", by=guest))["messages"]


def without_versions(cases):
    return [case | {"version": None} for case in cases]


async def test_only_a_claimed_person_is_a_moderator_and_only_until_demoted_banned_or_gone(server):
    async def status():
        return (await server.request("GET", "/api/moderation/queue", by=west)).status

    guest, bot = await server.guest("North"), await server.bot()
    assert "claim" in await operate(server, "player", "promote", guest.id, exit_code=1)
    assert "bot account" in await operate(server, "player", "promote", bot.id, exit_code=1)
    west = (await new_moderator(server)).guest
    assert (await server.get("/api/session", by=west))["player"]["moderator"]
    for verb, expected in ("demote", 403), ("promote", 200), ("ban", 403), ("unban", 200):
        await operate(server, "player", verb, "west")
        assert await status() == expected
    await server.post("/api/me/delete", {"password": PASSWORD}, by=west)
    assert await server.sql("SELECT id FROM players WHERE moderator_since IS NOT NULL") == []


async def test_one_click_takes_a_name_away_and_undo_gives_it_back(still):
    console, (north, _) = await new_moderator(still), await claimed(still, "Rude One")
    await report(still, await still.guest("East"), "rude name", player=north.id)
    [case] = before = await console.queue()
    assert case["actions"] == ["rename", "ban", "dismiss"]

    line = await console.act("rename", case["key"], version=case["version"], reason="rude")
    assert (line["name"], line["actor"]["name"], line["can_undo"]) == ("Rude One", "West", True)
    assert (await still.get(f"/api/players/{north.id}"))["name"] == line["new_name"]
    assert await console.queue() == []
    assert (await still.request("POST", "/api/players", {"name": "rude 0ne"})).status in (400, 409)
    assert (await try_sign_in(still, "rude one")).body["name"] == line["new_name"]
    socket = await still.open_socket("/ws/me", north)
    assert await socket.receive_json() == {"type": "changed", "subject": "messages"}
    [told] = await messages(still, north)
    assert told["text"].endswith(f"from “Rude One” to “{line['new_name']}”. Reason: rude")
    await still.request("DELETE", f"/api/me/messages/{told['id']}", by=north)

    again = await console.act("rename", case["key"], name="North")
    assert "first undo the later rename" in (await console.attempt_undo(line)).body["message"]
    await console.undo(again)
    await console.undo(line)
    assert (await console.attempt_undo(line)).error == DECIDED
    assert without_versions(await console.queue()) == without_versions(before)
    assert await still.sql("SELECT * FROM taken_names") == []
    assert ["gave back" in each["text"] for each in await messages(still, north)] == [True]

    line = await console.act("rename", case["key"])
    await still.request("PATCH", "/api/me", {"name": "Polite One"}, by=north)
    assert "changed to 'Polite One'" in (await console.attempt_undo(line)).body["message"]
    await still.post("/api/me/delete", {"password": PASSWORD}, by=north)
    assert "One" not in str(await console.get("log"))
    assert await still.sql("SELECT * FROM decision_messages") == []


async def test_a_club_and_every_edition_of_a_tournament_are_renamed_and_restored(still):
    console, (north, east) = await new_moderator(still), await guests(still, 2)
    club = await new_club(still, north)
    repeating = {"starts_at": in_hours(still, 1), "repeat": {"every": "daily", "zone": "UTC"}}
    cup = await new_cup(still, north, north, east, **repeating)
    paths = [f"/api/clubs/{club['id']}", cup.path, f"/api/tournaments/{(await cup.show())['next']}"]

    async def names():
        return [(await still.get(path, by=north))["name"].split()[0] for path in paths]

    [found] = (await console.get("search", text=f"example.org/tournaments/{cup.id}"))["cases"]
    line = await console.act("rename", found["key"])
    await operate(still, "moderation", "rename", club["id"], "--reason", "rude")
    assert await names() == ["Club", "Tournament", "Tournament"]
    assert (await still.request("POST", "/api/clubs", {"name": "Otters"}, by=east)).status != 201
    assert (await console.attempt("ban", found["key"])).status == 400
    logged = (await operate(still, "moderation", "log", "--player", north.id)).splitlines()
    assert f"the operator  rename club:{club['id']} Otters -> Club" in logged[0]
    await operate(still, "moderation", "undo", logged[0].split()[0])
    await console.undo(line)
    assert await names() == ["Otters", "Cup", "Cup"]


async def test_every_decision_about_a_result_is_undone_exactly(strict):
    console, (north, east) = await new_moderator(strict), await guests(strict, 2)
    held, flagged = await play_daily(strict, north), await play_daily(strict, east, seconds=200)
    await strict.services[Evidence].examine_due()
    await eventually(
        lambda: strict.sql("SELECT count(*) FROM examinations HAVING count(signs) = 2")
    )
    await report(strict, east, player=north.id, code=held)

    async def state():
        boards = [await strict.get(path) for path in (BOARD, "/api/leaderboards/freecell/all")]
        races = [(await strict.race(code))["standings"] for code in (held, flagged)]
        return without_versions(await console.queue()), boards, races

    before = await state()
    first, second = before[0]
    assert (first["id"], first["result"]["held_code"]) == (held, "too_fast")
    assert (second["id"], second["result"]["strong"]) == (flagged, True)
    for offset, case in enumerate(before[0]):
        page = await console.get("queue", limit=1, offset=offset)
        assert (page["total"], without_versions(page["cases"])) == (2, [case])
    for case, action, on_board in [
        (first, "release", ["North", "East"]),
        (first, "strike", ["East"]),
        (first, "dismiss", ["East"]),
        (first, "ban", ["East"]),
        (second, "release", ["East"]),
        (second, "strike", []),
        (second, "dismiss", ["East"]),
        (second, "ban", []),
    ]:
        line = await console.act(action, case["key"])
        assert [name for _, name in placed(await strict.get(BOARD))] == on_board
        assert case["key"] not in [each["key"] for each in await console.queue()]
        assert (await console.attempt(action, case["key"])).error == DECIDED
        await console.undo(line)
        assert await state() == before
    assert await messages(strict, north) == await messages(strict, east) == []

    strike, ban = [await console.act(action, second["key"]) for action in ("strike", "ban")]
    await console.undo(strike)
    assert placed(await strict.get(BOARD)) == []
    await console.undo(ban)
    assert await state() == before

    page = await console.get("log", limit=3)
    assert [line["undone_action"] for line in page["lines"]] == ["ban", "strike", None]
    assert (await console.get("log", before=page["next"]))["lines"][0]["id"] == strike["id"]
    await strict.database.write(remove_old_lines, strict.clock.now() + LINE_LIFE * 1.01)
    assert (await console.get("log")) == {"lines": [], "next": None}


async def test_a_moderator_sees_a_clubs_held_game_but_no_card_until_its_deal_is_open(strict):
    console, (north, east) = await new_moderator(strict), await guests(strict, 2)
    event = await new_event(strict, await new_club(strict, north, east), north)
    held, fair = (
        await play_deal(strict, event, east),
        await play_deal(strict, event, north, moves=0),
    )

    async def replay(code, by=console.guest):
        return (await strict.request("GET", f"/api/races/{code}/replay", by=by)).status

    [case] = await console.queue()
    seen = str([case, await strict.get(f"/api/races/{held}", by=console.guest)])
    assert not any(seed in seen for (seed,) in await strict.sql("SELECT seed FROM deals"))
    assert (case["result"]["replay"], await replay(held)) == (False, 403)
    await strict.post(f"{event}/close", by=north)
    await pass_days(strict)
    assert ((await console.case(case["key"]))["result"]["replay"], await replay(held)) == (
        True,
        200,
    )
    assert (await replay(fair), await replay(held, await strict.guest())) == (404, 404)
    assert (await console.get("search", text=fair))["cases"] == []


async def test_a_moderator_judges_neither_themselves_nor_an_opponent_nor_a_colleague(still):
    console, other = await new_moderator(still), await new_moderator(still, "South")
    west, north = console.guest, await still.guest("North")
    sockets = await still.start(await still.new_race(west, seats=2), west, north)
    for socket in sockets:
        await socket.tell("resign")
    code, club = sockets[0].code, await new_club(still, west, north)
    for subject in {"player": west.id}, {"player": west.id, "code": code}, {"club": club["id"]}:
        await report(still, north, **subject)
    await report(still, west, player=north.id, code=code)

    [case] = await console.queue()
    assert (case["player"], case["actions"]) == (north.id, [])
    assert "you played in this race" in case["conflict"]
    for each in await other.queue():
        assert (await console.attempt("dismiss", each["key"])).error == CONFLICT
        if each["player"] == west.id:
            assert north.id not in str(await console.case(each["key"]))
    for guest in west, north:
        assert (await console.attempt("strike", f"result:{code}:{guest.id}")).error == CONFLICT
        line = await other.act("strike", f"result:{code}:{guest.id}")
        assert (await console.attempt_undo(line)).error == CONFLICT
    for action in "ban", "rename":
        for key in f"player:{west.id}", f"result:{code}:{west.id}":
            assert (await other.attempt(action, key)).error == CONFLICT
    await other.undo(await other.act("dismiss", f"player:{west.id}", reason="North is wrong"))
    lines = (await console.get("log"))["lines"]
    assert [(line["action"], line["can_undo"]) for line in lines[:2]] == [("strike", False)] * 2


async def test_of_two_moderators_who_click_at_once_one_is_told_of_the_other(strict):
    consoles = [await new_moderator(strict, name) for name in ("West", "South")]
    await play_daily(strict, await strict.guest("North"))
    [case] = await consoles[0].queue()
    clicks = zip(consoles, ("strike", "release"), strict=True)
    answers = await asyncio.gather(
        *(each.attempt(action, case["key"], version=case["version"]) for each, action in clicks)
    )
    taken, refused = sorted(answers, key=lambda answer: answer.status)
    assert (taken.status, refused.error) == (201, DECIDED)
    assert f"{taken.body['action']} by {taken.body['actor']['name']}" in refused.body["message"]


async def test_undoing_a_ban_puts_the_player_back_in_their_tournaments(still):
    console, (north, east, south) = await new_moderator(still), await guests(still, 3)
    league = await new_cup(still, north, north, east, format="league", rounds=2, break_seconds=60)
    await league.play(east, north)
    knockout = await new_cup(still, north, north, east, south, break_seconds=60)
    await knockout.play(east, south)
    coming = await new_cup(still, north, north, east, start=False)

    async def tables():
        await still.services[Tournaments].follow_departures()
        await still.services[Tournaments].update()
        return [(await cup.show())["standings"] for cup in (league, knockout, coming)]

    before, ban = await tables(), await console.act("ban", f"player:{east.id}")
    assert not any(row["active"] for t in await tables() for row in t if row["player"] == east.id)
    await console.undo(ban)
    assert await tables() == before


async def test_a_banned_player_is_told_why_and_nobody_else_is(still):
    async def told():
        answers = [await still.request("GET", "/api/session", by=north)]
        answers.append(await try_sign_in(still, "North"))
        [message] = {answer.body["message"] for answer in answers}
        return message

    console, (north, _) = await new_moderator(still), await claimed(still, "North")
    key = f"player:{north.id}"
    await console.act("ban", key, reason="used a solver")
    assert await told() == "this player is banned. Reason: used a solver"
    assert "solver" not in str((await try_sign_in(still, "North", "a wrong password")).body)
    assert "solver" not in str((await still.request("GET", f"/api/players/{north.id}")).body)
    lifted, again = await console.act("unban", key), await console.act("ban", key)
    assert await told() == "this player is banned"
    await console.undo(again)
    await console.undo(lifted)
    assert (await told()).endswith("used a solver")


async def test_a_strike_says_whether_a_moderator_or_the_operator_made_it(still):
    async def held():
        return (await still.race(code))["standings"][0]["held"]

    console, north = await new_moderator(still), await still.guest("North")
    code = await play_daily(still, north, moves=3)
    line = await console.act("strike", f"result:{code}:{north.id}", reason="had help")
    assert await held() == "struck by a moderator: had help"
    await operate(still, "result", "strike", code, "--reason", "a bot\udcff")
    assert (await console.attempt_undo(line)).error == DECIDED
    assert (await console.case(f"result:{code}:{north.id}"))["result"]["held"] == (
        "struck by the operator: a bot"
    )
    await console.undo((await console.get("log"))["lines"][0])
    assert await held() == "struck by a moderator: had help"


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
async def test_moderation_goes_on_from_a_backup(serve, new_database, kind):
    async def shown(server):
        lines = (await console.get("log", limit=2))["lines"]
        return lines, await console.queue(), await messages(server, east)

    old, target = await serve(frozen=True), new_database(kind)
    console, (north, east) = await new_moderator(old), await guests(old, 2)
    club = await new_club(old, north, east)
    code = await play_deal(old, await new_event(old, club, north), east, moves=3)
    for subject in {"player": east.id}, {"player": east.id, "code": code}:
        await report(old, north, **subject)
    strikes = f"/api/clubs/{club['id']}/strikes"
    await old.post(strikes, {"code": code, "player": east.id}, by=north)
    renamed = await console.act("rename", f"player:{east.id}")
    before = await shown(old)
    saved = await command("backup", "-", "--database", old.settings.database)
    await command("restore", "-", "--database", target, input=saved.stdout_bytes)

    new = console.server = await serve(target, frozen=True)
    assert await shown(new) == before
    assert (await new.request("POST", "/api/players", {"name": "East"})).status == 409
    assert (await console.undo(renamed))["id"] > renamed["id"]
    assert (await new.request("DELETE", f"{strikes}/{code}/{east.id}", by=north)).status == 200
    assert (await report(new, None, player=east.id)).status == 201
    assert [case["report_count"] for case in await console.queue()] == [2, 1]


@pytest.mark.databases("sqlite")
async def test_a_change_to_the_blocklist_is_undone_from_the_log(server):
    console = await new_moderator(server)
    await server.post("/api/moderation/blocklist", {"word": "turnip"}, by=console.guest)
    blocked, promoted = (await console.get("log"))["lines"]
    assert (await console.attempt_undo(promoted)).status == 400
    assert (await console.undo(blocked))["undoes"] == blocked["id"]
    assert (await server.request("POST", "/api/players", {"name": "Turnip"})).status == 201
