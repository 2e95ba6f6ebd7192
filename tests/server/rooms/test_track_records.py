import pytest

from samedeal_server.rooms.store.track_records import Contender, track_records
from tests.support.features.daily import DAY, attempt, play_daily, play_out
from tests.support.features.fair_play import fresh_race, held_code, seconds_at, win_on_days
from tests.support.features.people import operate, placed

BOARD = "/api/daily/freecell/leaderboard"


@pytest.fixture
async def server(serve):
    return await serve(frozen=True, fair_play=True)


async def listed(server, *command):
    """The codes that begin a line, since another result's evidence may name one too."""
    return [line.split(" ")[0] for line in (await operate(server, "result", *command)).splitlines()]


async def test_a_newcomers_fast_win_is_unconfirmed_from_its_first_frame_until_released(server):
    socket = await attempt(server, await server.guest("North"))
    code = await play_out(server, socket, seconds=30)
    page = await server.get("/api/daily/freecell", by=socket.guest)
    assert page["attempt"]["share"].endswith("Not yet confirmed for the leaderboard")
    await play_daily(server, await server.guest("South"), seconds=180)
    races = [frame["race"] for frame in socket.received if "race" in frame]
    won = [row for race in races for row in race["standings"] if row["state"] == "won"]
    assert {row["held_code"] for row in won} == {"unconfirmed"}
    assert all(words in won[0]["held"] for words in ("moderator", "3 earlier days"))
    for path in BOARD, "/api/leaderboards/freecell/all":
        assert placed(await server.get(path)) == [(1, "South")]
    for command in "held", "queue":
        assert code in await listed(server, command)

    await operate(server, "result", "release", code)
    assert placed(await server.get(BOARD)) == [(1, "North"), (2, "South")]
    assert code not in await listed(server, "queue")


async def test_newer_practice_does_not_push_a_daily_off_the_queue(server):
    daily = await play_daily(server, await server.guest("North"), seconds=30)
    older, newer = [
        await play_out(server, await fresh_race(server, await server.guest()), seconds=1)
        for _ in range(2)
    ]
    for limit in 1, 3:
        codes = [code for code in await listed(server, "queue", "--limit", str(limit)) if code]
        assert codes == [daily, newer, older][:limit]


async def test_a_track_record_supports_a_faster_win_even_after_a_restart(server):
    guest = await server.guest()
    codes = await win_on_days(server, guest, [1, 1, 1])
    socket = await fresh_race(server, guest)
    await server.restart()
    seconds = await seconds_at(server, socket.code, 0.8)
    code = await play_out(server, await server.connect(socket.code, guest), seconds=seconds)
    assert await held_code(server, code) is None

    await operate(server, "result", "strike", codes[0])
    [late] = await win_on_days(server, guest, [0.8])  # Today's own win does not make up the three.
    assert (await held_code(server, late), await held_code(server, code)) == ("unconfirmed", None)


@pytest.mark.databases("sqlite")
async def test_only_ranked_wins_on_several_days_by_a_player_in_good_standing_count(server):
    hasty, busy, banned = [await server.guest() for _ in range(3)]
    codes = await win_on_days(server, hasty, [0.8] * 4)
    assert [await held_code(server, code) for code in codes] == ["unconfirmed"] * 4
    for code in codes[:3]:
        await operate(server, "result", "release", code)
    assert await held_code(server, *await win_on_days(server, hasty, [0.8])) is None

    await win_on_days(server, busy, [1, 1, 1], apart=0)
    server.clock.step(DAY)
    assert await held_code(server, *await win_on_days(server, busy, [0.8])) == "unconfirmed"

    await win_on_days(server, banned, [1, 1, 1])
    await operate(server, "player", "ban", banned.id)
    contenders = [Contender(guest.id, "freecell", server.clock.now()) for guest in (hasty, banned)]
    found = await server.database.read(track_records, contenders)
    assert found == [pytest.approx(0.8, abs=0.01), None]
