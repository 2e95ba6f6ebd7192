import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from samedeal_server.db.backups import write_backup
from samedeal_server.db.sqlite_file import _back_up
from samedeal_server.features.evidence.service import BROWSER_COOKIE, Evidence
from samedeal_server.features.moderation.result_queries import held_results, undecided_results
from tests.support.features.daily import DAY, play_daily, play_out
from tests.support.features.people import claimed, new_club, new_event, operate, placed
from tests.support.wire import eventually

DAILY = "/api/daily/freecell"
BOARD = f"{DAILY}/leaderboard"


@pytest.fixture
async def server(serve):
    return await serve(frozen=True, fair_play=True, trusted_proxies="127.0.0.1")


async def enter(server, guest, address, browser="", path=DAILY):
    """Starts an attempt as a browser would. Returns its socket and the browser's mark."""
    cookies = f"samedeal={guest.token}; {BROWSER_COOKIE}={browser}"
    headers = {"Cookie": cookies, "X-Forwarded-For": address}
    answer = await server.request("POST", path, headers=headers)
    name, _, mark = answer.headers["Set-Cookie"].partition(";")[0].partition("=")
    assert name == BROWSER_COOKIE
    return (await server.start(answer.body["code"], guest))[0], mark


async def examined(server):
    await server.services[Evidence].examine_due()

    async def none_is_due():
        return not await server.sql("SELECT 1 FROM examinations WHERE due_at IS NOT NULL")

    await eventually(none_is_due)


async def test_a_slow_solver_ranks_and_is_put_before_a_moderator_who_decides(server):
    first, second = [
        await play_daily(server, await server.guest("North"), seconds=200) for _ in "12"
    ]
    await examined(server)
    assert (await server.get(BOARD))["total"] == 2
    queue = await operate(server, "result", "queue")
    assert [line.split()[0] for line in queue.splitlines() if "strong" in line] == [second, first]
    for words in "100% of the positions", "no time between", "no move was taken back":
        assert words in queue

    await operate(server, "result", "release", first)
    await operate(server, "result", "strike", second)
    await examined(server)
    assert "No result awaits" in await operate(server, "result", "queue")
    assert "100%" in await operate(server, "result", "evidence", first)
    assert (await server.get(BOARD))["total"] == 1


async def test_a_scout_is_matched_by_marks_that_leave_no_trace(server, tmp_path):
    scout, player = await server.guest(), await server.guest()
    looked, mark = await enter(server, scout, "192.0.2.1")
    server.clock.advance(60)
    code = await play_out(server, (await enter(server, player, "192.0.2.2", mark))[0], seconds=200)
    await examined(server)
    shown = await operate(server, "result", "evidence", code)
    assert f"in {looked.code}, from the same browser" in shown
    assert scout.id in shown

    stored = await server.sql("SELECT network_hash, browser_hash FROM marks")
    [(key,)] = await server.sql("SELECT secret FROM mark_keys")
    secrets = {key, *(each for row in stored for each in row)}
    assert len(secrets) == 4
    assert not secrets & {mark, "192.0.2.1", "192.0.2.2"}
    copies = [tmp_path / "backup"]
    await asyncio.to_thread(write_backup, server.database, copies[0], lambda *_: None)
    if server.database.is_sqlite:  # This copy is made before an upgrade.
        with closing(sqlite3.connect(server.database.url.database)) as source:
            copies.append(_back_up(source, tmp_path / "upgrade"))
    for content in (copy.read_bytes() for copy in copies):
        assert b"same browser" in content
        assert not any(secret.encode() in content for secret in secrets)
    for guest in scout, player:
        tables = (await server.get("/api/me/export", by=guest))["tables"]
        assert not tables.keys() & {"marks", "mark_keys", "examinations"}

    await server.post("/api/me/delete", {}, by=scout)
    shown = await operate(server, "result", "evidence", code)
    assert scout.id not in shown
    assert looked.code not in shown
    assert "+3  a guest began this deal earlier" in shown
    for days, count in (2.9, 1), (0.1, 0):
        server.clock.step(days * DAY)
        await server.services[Evidence].tidy()
        for table in "marks", "mark_keys":
            assert await server.sql(f"SELECT count(*) FROM {table}") == [(count,)]
    await operate(server, "result", "release", code)
    await server.post("/api/me/delete", {}, by=player)
    assert await server.sql("SELECT * FROM examinations") == []


@pytest.mark.parametrize("when", ["before", "during", "after"])
async def test_a_cheat_who_deletes_their_account_stays_before_a_moderator(
    server, when, monkeypatch
):
    scout, cheat = await server.guest(), await server.guest()
    await enter(server, scout, "192.0.2.1")
    server.clock.advance(60)
    socket, _ = await enter(server, cheat, "192.0.2.1")
    evidence = server.services[Evidence]
    examine = evidence._examine

    async def delete_if(moment):
        if moment == when:
            await server.post("/api/me/delete", {}, by=cheat)

    async def examine_and_delete(*arguments):
        finding = await examine(*arguments)
        await delete_if("during")
        return finding

    monkeypatch.setattr(evidence, "_examine", examine_and_delete)
    code = await play_out(server, socket, seconds=200)
    await delete_if("before")
    await examined(server)
    await delete_if("after")
    assert placed(await server.get(BOARD)) == [(1, "Deleted player")]
    queue = await operate(server, "result", "queue")
    assert queue.startswith(code)
    assert "100% of the positions" in queue
    assert scout.id not in queue
    await operate(server, "result", "strike", code)
    assert placed(await server.get(BOARD)) == []


@pytest.mark.databases("sqlite")
async def test_a_moderators_lists_read_only_the_results_that_may_be_on_them(server):
    def plans(connection):
        sent = []
        event.listen(connection, "before_cursor_execute", lambda *call: sent.append(call[2:4]))
        undecided_results(connection, 50)
        held_results(connection, 50)
        return [
            [step for *_, step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)]
            for sql, values in sent.copy()
        ]

    unconfirmed, flagged, held = await server.database.read(plans)
    assert unconfirmed[0] == held[0] == "SCAN results USING INDEX ix_results_held"
    assert "SCAN examinations USING INDEX ix_examinations_flagged" in flagged


async def test_only_an_earlier_attempt_by_a_guest_on_the_same_network_is_a_sign(server):
    member, _ = await claimed(server, "North")
    player, scout, later, far = [await server.guest() for _ in range(4)]
    club = await new_club(server, member, player, scout, later, far)
    path = f"{await new_event(server, club, member)}/deals/1"
    await enter(server, scout, "2001:db8::1", path=path)
    await enter(server, member, "2001:db8::2", path=path)
    await enter(server, far, "192.0.2.1", path=path)
    server.clock.advance(60)
    socket, _ = await enter(server, player, "2001:db8::3", path=path)
    await enter(server, later, "2001:db8::4", path=path)
    code = await play_out(server, socket, seconds=200)
    await examined(server)
    shown = await operate(server, "result", "evidence", code)
    assert (scout.id in shown, "same network; 3 other players" in shown) == (True, True)


@pytest.mark.databases("sqlite")
async def test_a_class_of_thirty_behind_one_address_all_rank(serve):
    server = await serve(frozen=True, fair_play=True, rate_limits=True, heartbeat=3600)
    sockets = []
    for number in range(30):
        sockets.append((await enter(server, await server.guest(f"Pupil {number}"), ""))[0])
        server.clock.advance(5)
    server.clock.advance(180)
    await asyncio.gather(*(play_out(server, socket) for socket in sockets))
    await examined(server)
    assert len(placed(await server.get(f"{BOARD}?limit=100"))) == 30
    weights = await server.sql(
        "SELECT DISTINCT json_extract(scout_sign, '$.weight') FROM examinations"
    )
    assert set(weights) == {(None,), (0,)}


@pytest.mark.databases("sqlite")
async def test_with_fair_play_off_a_fast_win_ranks_and_nothing_is_kept(serve):
    server = await serve(frozen=True)
    await play_daily(server, await server.guest("North"), seconds=30)
    await server.services[Evidence].tidy()
    assert placed(await server.get(BOARD)) == [(1, "North")]
    for table in "marks", "mark_keys", "examinations":
        assert await server.sql(f"SELECT * FROM {table}") == []
