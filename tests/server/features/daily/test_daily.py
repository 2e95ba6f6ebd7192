import asyncio
from datetime import UTC, datetime

import pytest

from samedeal_server.features.daily.service import Dailies
from tests.support.wire import eventually

TO_MIDNIGHT = 12 * 60 * 60
TODAY, TOMORROW = "2031-03-12", "2031-03-13"


async def enter(server, guest):
    return await server.post("/api/daily/freecell", by=guest)


async def begin(server):
    guest = await server.guest()
    (player,) = await server.start((await enter(server, guest))["code"], guest)
    return player


async def challenge_becomes(server, state):
    async def has_become():
        server.clock.advance(2)
        query = "SELECT state FROM challenges WHERE game = 'freecell' ORDER BY day LIMIT 1"
        return await server.sql(query) == [(state,)]

    await eventually(has_become)


async def test_everyone_gets_the_same_deal_across_a_restart(server):
    first = await begin(server)
    await server.restart()
    second = await begin(server)
    assert first.board == second.board
    races = [player.snapshot["race"] for player in (first, second)]
    assert races[0]["commitment"] == races[1]["commitment"] is not None
    assert (races[0]["daily"], races[0]["time_limit"]) == (TODAY, 7200)


async def test_requests_that_race_each_other_get_one_attempt(server):
    guest = await server.guest()
    answers = await asyncio.gather(
        *(server.request("POST", "/api/daily/freecell", by=guest) for _ in range(20))
    )
    assert sorted(answer.status for answer in answers) == [200] * 19 + [201]
    (code,) = {answer.body["code"] for answer in answers}
    await (await server.start(code, guest))[0].tell("resign")
    assert (await enter(server, guest))["code"] == code


async def test_a_crowd_that_enters_at_once_each_get_their_own_attempts(server):
    guests = await asyncio.gather(*(server.guest() for _ in range(40)))
    early = await enter(server, guests[7])
    wanted = [(game, guest) for guest in guests for game in ("freecell", "munger")]
    races = await asyncio.gather(*(server.post(f"/api/daily/{g}", by=by) for g, by in wanted))
    seated = [(race["game"], *(s["player"] for s in race["standings"])) for race in races]
    assert seated == [(game, guest.id) for game, guest in wanted]
    assert races[14]["code"] == early["code"]


async def test_entering_beside_someone_else_does_not_start_their_daily_for_you(server):
    wanted = [(game, await server.guest()) for game in ("freecell", "munger")]
    for game, _ in wanted:
        await server.services[Dailies].open_today(game)
    await asyncio.gather(*(server.post(f"/api/daily/{game}", by=by) for game, by in wanted))
    attempts = await server.sql("SELECT game, host_id FROM races ORDER BY game")
    assert attempts == [(game, guest.id) for game, guest in wanted]


async def test_an_attempts_seat_is_reserved_and_its_clock_waits_for_the_cards(still):
    owner, other = await still.guest("North"), await still.guest("Other")
    code = (await enter(still, owner))["code"]
    await (await still.connect(code, owner)).tell("resign")
    intruder = await still.connect(code, other)
    await intruder.send({"type": "ready"})
    assert (await intruder.next("error"))["code"] == "not_seated"
    still.clock.advance(3600)
    (player,) = await still.start(code, owner)
    assert player.snapshot["elapsed_ms"] == 0


async def test_the_deal_opens_only_when_the_last_attempt_has_ended_after_midnight(still):
    early = await begin(still)
    line = await still.winning_line(early.code)
    await early.play(line)
    assert (await early.finished())["deal"] is None
    still.clock.advance(TO_MIDNIGHT - 60)
    late = await begin(still)
    still.clock.advance(60)
    await challenge_becomes(still, "closed")
    assert (await still.race(early.code))["deal"] is None
    tomorrows = await enter(still, late.guest)
    assert tomorrows["daily"] == TOMORROW

    await late.play(line)
    await challenge_becomes(still, "archived")
    await late.race_where(lambda race: race["deal"])
    for player in (early, late):
        race = await still.race(player.code)
        assert (race["daily"], list(race["deal"])) == (TODAY, ["seed"])
    assert (await still.race(tomorrows["code"]))["deal"] is None


@pytest.mark.parametrize("connected", [True, False])
async def test_an_attempt_not_started_by_midnight_expires(still, connected):
    guest = await still.guest()
    code = (await enter(still, guest))["code"]
    if connected:
        socket = await still.connect(code, guest)
        still.clock.step(TO_MIDNIGHT)
        await socket.send({"type": "ready"})
        assert (await socket.close_code(), socket.board) == (1000, None)
    else:
        await still.restart(outage=TO_MIDNIGHT)
    await challenge_becomes(still, "archived")
    assert (await still.request("GET", f"/api/races/{code}")).status == 404
    assert await still.sql("SELECT * FROM results") == []


async def test_a_closed_day_stays_closed_when_the_clock_steps_back(still):
    await enter(still, await still.guest())
    still.clock.step(TO_MIDNIGHT)
    await challenge_becomes(still, "archived")
    still.clock.step(-3600)
    await still.restart()
    assert (await enter(still, await still.guest()))["daily"] == TOMORROW


@pytest.mark.parametrize("zone", ["Etc/GMT-14", "Etc/GMT+12"])
async def test_the_day_is_utcs_whatever_the_machines_zone(launch, monkeypatch, zone):
    monkeypatch.setenv("TZ", zone)
    server = await launch()
    before = datetime.now(UTC).date()
    day = (await enter(server, await server.guest()))["daily"]
    assert day in (str(before), str(datetime.now(UTC).date()))


async def test_a_streak_stands_while_yesterdays_attempt_is_still_running(still):
    player = await begin(still)
    await player.play(await still.winning_line(player.code))
    still.clock.step(TO_MIDNIGHT + 23 * 60 * 60)
    await still.start((await enter(still, player.guest))["code"], player.guest)
    still.clock.step(60 * 60)
    assert (await still.get("/api/daily/freecell", by=player.guest))["streak"] == 1
