import asyncio

import psutil
import pytest

from samedeal_engine.solver.advice import Hint
from samedeal_server.common.limits import Rate
from samedeal_server.features.deals.solver_process import SolverFailed
from samedeal_server.features.hints import service as hint_service
from samedeal_server.features.hints.service import HintService
from tests.support.features.daily import attempt, pass_days, play_daily
from tests.support.lines import winning_line
from tests.support.wire import eventually


async def hint(server, socket, guest=None):
    return await server.request("POST", f"/api/races/{socket.code}/hint", by=guest or socket.guest)


async def analysis(server, code, guest):
    return await server.request("GET", f"/api/races/{code}/analysis", by=guest)


def hold_solver(server):
    """Hints wait until the event is set. The list has one item for each that is asked."""
    released, asked = asyncio.Event(), []

    async def slow_hint(*question):
        asked.append(question)
        await released.wait()
        return Hint("unknown")

    server.services[HintService].solver.hint = slow_hint
    return released, asked


async def test_following_hints_wins_a_game_that_sets_no_record(server):
    [socket] = await server.running_race(1)
    line = await server.winning_line(socket.code)
    await socket.play(line[:-12])
    while (answer := await hint(server, socket)).status == 200:
        assert (answer.body["verdict"], answer.body["seq"]) == ("winnable", socket.seq)
        await socket.play([answer.body["action"]])
    assert answer.error == (409, "not_playing")
    assert await server.sql("SELECT state FROM results WHERE NOT ranked") == [("won",)]


@pytest.mark.parametrize("auto", [True, False])
@pytest.mark.databases("sqlite")
async def test_staying_on_a_line_is_free(serve, monkeypatch, auto):
    monkeypatch.setattr(hint_service, "HINTS_PER_PLAYER", Rate("hints", "hints", 1, 3600, burst=1))
    server = await serve(rate_limits=True)
    deal, line = winning_line("freecell")
    [socket] = await server.running_race(1, deal=deal)
    await socket.play(line[: len(line) // 2])
    while (await server.race(socket.code))["status"] == "running":
        answer = await hint(server, socket)
        assert (answer.status, answer.body.get("seq")) == (200, socket.seq)
        server.clock.advance(1.3)
        await socket.play([answer.body["action"] | {"auto": auto}])
    assert await server.sql("SELECT state FROM results") == [("won",)]


@pytest.mark.databases("sqlite")
async def test_a_known_line_needs_no_solver_and_is_for_its_own_game_only(server, monkeypatch):
    [socket], [other] = [await server.running_race(1, deal={"number": 1}) for _ in range(2)]
    searched = (await hint(server, socket)).body
    first, reason = searched["action"], searched["reason"]
    assert reason
    monkeypatch.setattr(hint_service, "MAX_WAITING", 0)
    await socket.play([first, {"type": "undo"}])
    assert (await hint(server, socket)).body == {
        "verdict": "winnable",
        "action": first,
        "seq": 2,
        "reason": reason,
    }
    assert (await hint(server, socket, other.guest)).error == (503, "unavailable")
    assert (await hint(server, other)).error == (503, "unavailable")


async def test_the_solver_is_asked_only_once_the_record_is_given_up_in_the_database(server):
    [socket] = await server.running_race(1)

    async def read_instead(*_):
        rows = await server.database.read(
            lambda c: c.exec_driver_sql("SELECT 1 FROM races WHERE ranked OR sealed").all()
        )
        return Hint("lost" if rows else "unknown")

    server.services[HintService].solver.hint = read_instead
    assert (await hint(server, socket)).body["verdict"] == "unknown"
    race = await socket.race_where(lambda race: race["deal"])
    assert race["ranked"] is False


async def test_a_race_a_daily_and_a_stranger_get_no_hint_and_open_no_deal(server):
    racer, _ = await server.running_race(2)
    daily = await attempt(server, await server.guest())
    [alone] = await server.running_race(1)
    assert (await hint(server, racer)).error == (403, "not_practice")
    assert (await hint(server, daily)).error == (403, "not_practice")
    assert (await hint(server, alone, racer.guest)).error == (403, "not_in_race")
    assert (await server.request("POST", f"/api/races/{alone.code}/hint")).status == 401
    for socket in (racer, daily, alone):
        race = await server.race(socket.code)
        assert (race["deal"], race["ranked"]) == (None, True)


@pytest.mark.databases("sqlite")
async def test_there_is_no_hint_before_the_start(server):
    guest = await server.guest()
    socket = await server.connect(await server.new_race(guest, seats=1), guest)
    assert (await hint(server, socket)).error == (409, "not_playing")


async def test_a_full_queue_refuses_a_hint_without_costing_the_record(server, monkeypatch):
    monkeypatch.setattr(hint_service, "MAX_WAITING", 1)
    released, asked = hold_solver(server)
    [first], [second] = await server.running_race(1), await server.running_race(1, "munger")
    waiting = asyncio.create_task(hint(server, first))
    await eventually(lambda: asked)
    assert (await hint(server, second)).error == (503, "unavailable")
    assert (await server.race(second.code))["ranked"]
    released.set()
    assert [(await waiting).status, (await hint(server, second)).status] == [200, 200]


@pytest.mark.databases("sqlite")
async def test_one_player_cannot_fill_the_queue(serve):
    server = await serve(rate_limits=True)
    released, asked = hold_solver(server)
    [socket] = await server.running_race(1)
    waiting = asyncio.gather(hint(server, socket), hint(server, socket))
    await eventually(lambda: len(asked) == 2)
    assert (await hint(server, socket)).error == (429, "rate_limited")
    released.set()
    await waiting


@pytest.mark.parametrize(
    ("limit", "for_another"), [("HINTS_PER_PLAYER", 200), ("HINTS_PER_ADDRESS", 429)]
)
@pytest.mark.databases("sqlite")
async def test_advice_is_limited_by_player_and_by_address(serve, monkeypatch, limit, for_another):
    monkeypatch.setattr(hint_service, limit, Rate("hints", "hints", 1, 3600, burst=1))
    server = await serve(rate_limits=True)
    hold_solver(server)[0].set()
    [first], [second] = await server.running_race(1), await server.running_race(1)
    statuses = [(await hint(server, socket)).status for socket in (first, first, second)]
    assert statuses == [200, 429, for_another]
    await first.tell("resign")
    assert (await analysis(server, first.code, first.guest)).status == 429


@pytest.mark.databases("sqlite")
async def test_a_solver_that_stops_is_worth_a_retry(server):
    async def fail(*_):
        raise SolverFailed("the solver's process ended before it answered")

    server.services[HintService].solver.hint = fail
    answer = await hint(server, *await server.running_race(1))
    assert (answer.error, answer.headers["Retry-After"]) == ((503, "unavailable"), "1")


async def test_an_analysis_waits_for_the_deal_to_open_and_is_for_the_loser_only(server):
    loser, winner = await server.running_race(2)
    code, line = loser.code, await server.winning_line(loser.code)
    await loser.play(line[:-5])
    await loser.tell("resign")
    assert (await analysis(server, code, loser.guest)).error == (403, "sealed")
    await winner.play(line)
    assert (await analysis(server, code, loser.guest)).body["verdict"] == "winnable"
    assert (await analysis(server, code, winner.guest)).error == (409, "not_lost")
    assert (await analysis(server, code, await server.guest())).error == (403, "not_in_race")


async def test_an_analysis_is_no_hint_for_a_game_in_play(server):
    socket, _ = await server.running_race(2, deal={"number": 1})
    assert (await analysis(server, socket.code, socket.guest)).error == (409, "not_lost")


async def test_a_lost_daily_is_analysed_the_next_day_by_a_worker_that_ends_with_the_server(server):
    guest = await server.guest()
    code = await play_daily(server, guest, moves=-5)
    assert (await analysis(server, code, guest)).error == (403, "sealed")
    await pass_days(server)
    assert (await analysis(server, code, guest)).body["verdict"] == "winnable"
    worker = psutil.Process(server.services[HintService].solver.pid)
    await server.stop()
    assert not worker.is_running()
