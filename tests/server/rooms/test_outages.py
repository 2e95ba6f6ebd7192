import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import event, text

from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.rooms.store import log
from tests.support.lines import first_score, winning_line
from tests.support.process import run_command
from tests.support.wire import eventually

DRAW = {"type": "draw"}


@asynccontextmanager
async def stopped(server, postgresql):
    await asyncio.to_thread(postgresql.stop, "immediate")
    try:
        yield
    finally:
        await asyncio.to_thread(postgresql.start)


@asynccontextmanager
async def full(server, postgresql):
    """SQLite's own page limit gives the same error as a full disk."""
    limit = [10**6]

    @event.listens_for(server.database.engine, "begin")
    def cap(connection):
        connection.connection.execute(f"PRAGMA max_page_count = {limit[0]}")

    await server.sql("CREATE TABLE ballast (weight BLOB)")
    await server.sql(
        "CREATE TRIGGER weigh AFTER INSERT ON log "
        "BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END"
    )
    limit[0] = 1
    yield
    limit[0] = 10**6


@asynccontextmanager
async def hanging(server, postgresql):
    with server.database.transaction(writes=True) as other:
        other.execute(text("UPDATE nodes SET epoch = epoch"))
        yield


@pytest.mark.parametrize("outage", ["failing", "hanging"])
async def test_an_outage_pauses_play_and_costs_no_action_or_time(
    still, outage, database_kind, request
):
    failing = full if database_kind == "sqlite" else stopped
    outage = failing if outage == "failing" else hanging
    postgresql = request.getfixturevalue("postgresql") if outage is stopped else None
    (player,) = await still.running_race(1, "athena", deal={"number": 1}, time_limit=60)
    await player.play([DRAW])
    async with outage(still, postgresql):
        for seq in range(2, 1002):
            await player.send({"seq": seq, **DRAW})
        answer = asyncio.create_task(player.next("diff", "refused"))

        async def not_ready():
            return (await still.request("GET", "/readyz")).status == 503

        await eventually(not_ready)
        still.clock.advance(3600)
        assert (await still.request("GET", "/healthz")).status == 200
        refused = await still.request("POST", "/api/players", {"name": "Late"})
        assert refused.error == (503, "unavailable")
        [room] = still.rooms
        assert room.race.seats[player.guest.id].moves <= 130  # the rest wait unread
        assert not answer.done()

    assert (await answer)["seq"] == 2
    while player.seq < 1001:
        assert (await player.next("diff", "refused"))["type"] == "diff"
    assert (await player.catch_up())["elapsed_ms"] == 0
    await still.get("/readyz")
    await still.restart()
    assert (await still.connect(player.code, player.guest)).board == player.board


@pytest.mark.parametrize("watching", [0, 5], ids=["at once", "coalesced"])
async def test_nobody_hears_of_a_score_before_it_is_stored(server, watching):
    deal, line = winning_line("freecell")
    *before, scoring = line[: first_score(line)]
    player, opponent = await server.running_race(2, deal=deal)
    for _ in range(watching):
        await server.connect(player.code)
    await player.play(before)
    async with hanging(server, None):
        await player.send({"seq": player.seq + 1, **scoring})
        heard = asyncio.create_task(opponent.next("progress"))
        await eventually(lambda: server.journal.is_paused)
        assert not heard.done()
    assert (await heard)["players"][0]["score"] == 1


async def test_a_commit_whose_answer_was_lost_counts_once(server, monkeypatch):
    deal, line = winning_line("freecell")
    (player,) = await server.running_race(1, deal=deal)
    await player.play(line[:-1])
    database, lost = server.database, []

    async def lose_first_answer(query, write=database.write_next):
        result = await write(query)
        if getattr(query, "func", None) is log.commit_batch and query.keywords["actions"]:
            lost.append(query)
            if len(lost) == 1:
                raise DatabaseUnavailable("the line was cut")
        return result

    monkeypatch.setattr(database, "write_next", lose_first_answer)
    await player.play(line[-1:])
    assert len(lost) == 2
    assert await server.sql("SELECT state, moves FROM results") == [("won", len(line))]


@pytest.mark.databases("postgresql")
async def test_the_server_lock_is_taken_again_after_postgresql_restarts(server, postgresql):
    async with stopped(server, postgresql):
        pass

    async def locked():
        server.clock.advance(5)
        try:
            return await server.sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'")
        except DatabaseUnavailable:
            return False

    await eventually(locked)
    assert (await run_command("serve", port=0, database=server.settings.database))[0] == 1
