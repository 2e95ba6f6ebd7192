import pytest

from samedeal_server.rooms.audience import SIGNED_OUT
from tests.support.features import people
from tests.support.features.daily import attempt, pass_days, play_daily
from tests.support.features.people import claimed, is_signed_in, placed, try_sign_in
from tests.support.wire import eventually

DAY_BOARD = "/api/daily/freecell/leaderboard"
BOARDS = [DAY_BOARD, *(f"/api/leaderboards/freecell/{p}" for p in ("week", "month", "all"))]


async def operate(server, *arguments, **options):
    output = await people.operate(server, *arguments, **options)
    await server.inbox.deliver()
    return output


async def boards(server):
    return [await server.get(path) for path in BOARDS]


async def test_a_rename_reaches_a_running_room_by_itself(server):
    guest = await server.guest("Rude")
    socket = await server.connect(await server.new_race(guest), guest)
    await people.operate(server, "player", "rename", f"http://example.org/p/{guest.id}", "North")
    await socket.race_where(lambda race: race["standings"][0]["name"] == "North")
    assert (await server.get(f"/api/players/{guest.id}"))["name"] == "North"


async def test_players_are_found_by_id_or_by_part_of_a_lookalike(server):
    (owner, _), guest = await claimed(server, "Brisk Otter"), await server.guest("0TTER 100%")
    lines = (await operate(server, "player", "find", "otter")).splitlines()
    assert [line.split()[:2] for line in lines] == [[owner.id, "claimed"], [guest.id, "guest"]]
    assert "Brisk Otter" in await operate(server, "player", "find", owner.id.upper())
    assert "Brisk" not in await operate(server, "player", "find", "%")


async def test_a_command_that_cannot_be_done_says_why(server):
    await claimed(server, "North")
    guest, _ = await server.guest("South"), await server.guest("south")
    for arguments, cause in [
        (("player", "ban", "West"), "no player"),
        (("player", "ban", "South"), "several guests"),
        (("player", "rename", guest.id, "NORTH"), "claimed name"),
        (("player", "reset-password", guest.id), "is a guest"),
        (("result", "strike", "ACDFHJ"), "no race"),
    ]:
        assert cause in await operate(server, *arguments, exit_code=1)


async def test_a_ban_shuts_a_player_out_and_off_the_boards_until_it_is_lifted(still):
    (cheat, _), rival = await claimed(still, "North"), await still.guest("South")
    club = await people.new_club(still, rival, cheat)
    await play_daily(still, cheat, seconds=60)
    await pass_days(still)
    await play_daily(still, cheat, seconds=60)
    await play_daily(still, rival, seconds=90)
    event = await people.new_event(still, club, rival)
    await people.play_deal(still, event, cheat, moves=3)
    before, socket = await boards(still), await still.connect(await still.new_race(cheat), cheat)

    await operate(still, "player", "ban", "north")
    assert await socket.close_code() == SIGNED_OUT
    assert (await still.request("POST", "/api/daily/munger", by=cheat)).error == (403, "banned")
    assert (await try_sign_in(still, "North")).error == (403, "banned")
    assert [placed(board) for board in await boards(still)] == [[(1, "South")]] * 4
    assert placed(await still.get(f"{event}/results", by=rival)) == []

    await operate(still, "player", "unban", "north")
    assert await boards(still) == before
    assert placed(await still.get(f"{event}/results", by=cheat)) == [(1, "North")]


async def test_an_attempt_that_ends_after_the_ban_stays_off_the_boards(still):
    cheat = await still.guest("North")
    await attempt(still, cheat)
    await operate(still, "player", "ban", cheat.id)
    still.clock.advance(2 * 3600 + 1)
    await eventually(lambda: still.sql("SELECT id FROM results"))
    assert [board["total"] for board in await boards(still)] == [0] * 4
    await operate(still, "player", "unban", cheat.id)
    assert [board["total"] for board in await boards(still)] == [1] * 4


async def test_a_struck_result_leaves_every_board_and_outlasts_a_ban(still):
    guest = await still.guest("North")
    await play_daily(still, guest, seconds=60)
    await pass_days(still)
    without, code = await boards(still), await play_daily(still, guest, seconds=90)
    before = await boards(still)
    for _ in range(2):
        await operate(still, "result", "strike", f"http://example.org/r/{code}", "--reason", "bot")
    await operate(still, "player", "ban", guest.id)
    await operate(still, "player", "unban", guest.id)
    assert await boards(still) == without
    assert (await still.race(code))["standings"][0]["held"] == "struck by the operator: bot"
    await operate(still, "result", "release", code.lower(), "North")
    assert await boards(still) == before
    assert "not held" in await operate(still, "result", "release", code, exit_code=1)


async def test_a_result_that_fair_play_holds_is_listed_and_can_be_released(serve):
    server = await serve(frozen=True, fair_play=True)
    code = await play_daily(server, await server.guest("North"))
    [line] = (await operate(server, "result", "held")).splitlines()
    assert (line.split()[0], "faster than a person" in line) == (code, True)
    await operate(server, "result", "release", code)
    assert [placed(board) for board in await boards(server)] == [[(1, "North")]] * 4
    assert "No result" in await operate(server, "result", "held")


@pytest.fixture
async def rated_race(server):
    """Its code and its winner."""
    guests = [await server.guest(name) for name in ("North", "South")]
    queued = [
        await server.session.ws_connect(
            f"{server.url}/ws/queue/freecell", headers={"Authorization": f"Bearer {guest.token}"}
        )
        for guest in guests
    ]
    while (message := await queued[0].receive_json())["type"] != "matched":
        pass
    winner, loser = await server.start(message["code"], *guests)
    await winner.play(await server.winning_line(winner.code))
    await loser.send({"type": "resign"})
    await winner.finished()
    return winner.code, winner.guest


async def test_ratings_follow_a_strike_and_a_release(server, rated_race):
    code, winner = rated_race
    profile = await server.get(f"/api/players/{winner.id}")
    assert profile["ratings"]["freecell"]["races"] == 1
    assert "say whose" in await operate(server, "result", "strike", code, exit_code=1)
    await operate(server, "result", "strike", code, winner.id)
    assert (await server.get(f"/api/players/{winner.id}"))["ratings"] == {}
    await operate(server, "result", "release", code, winner.id)
    assert (await server.get(f"/api/players/{winner.id}"))["ratings"]["freecell"]["races"] == 1


async def test_a_reset_leaves_only_the_printed_code(server):
    owner, old_code = await claimed(server, "North")
    code = (await operate(server, "player", "reset-password", "North")).split()[-1]
    assert not await is_signed_in(server, owner)
    assert (await try_sign_in(server, "North")).status == 403
    assert (await try_sign_in(server, "North", recovery_code=old_code)).status == 403
    assert (await try_sign_in(server, "North", recovery_code=code)).body["id"] == owner.id
