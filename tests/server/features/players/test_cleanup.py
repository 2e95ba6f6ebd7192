from samedeal_server.features.players.service import remove_unused_guests
from tests.support.storage.contents import play_a_little
from tests.support.wire import eventually

DAY = 24 * 60 * 60


async def players_after(server, days):
    server.clock.step(days * DAY)
    await remove_unused_guests(server.clock, server.database, server.rooms, server.journal)
    return {player_id for (player_id,) in await server.sql("SELECT id FROM players")}


async def test_a_guest_who_never_played_goes_90_days_after_the_last_visit(server):
    gone, returning = await server.guest(), await server.guest()
    await server.post("/api/me/transfer", by=gone)
    assert await players_after(server, days=89) == {gone.id, returning.id}
    await server.get("/api/session", by=returning)
    assert await players_after(server, days=2) == {returning.id}
    assert (await server.request("GET", "/api/session", by=gone)).error == (401, "unauthorized")


async def test_players_hosts_and_results_stay(server):
    for socket in await play_a_little(server):
        await socket.close()
    await server.new_race(await server.guest())
    await server.restart()
    everyone, results = (
        await players_after(server, days=0),
        await server.sql("SELECT * FROM results"),
    )
    assert await players_after(server, days=1000) == everyone
    assert await server.sql("SELECT * FROM results") == results != []


async def test_someone_who_has_waited_for_a_seat_all_that_time_can_take_it(server):
    host, waiting = await server.guest(), await server.guest()
    code = await server.new_race(host, seats=1)
    seated, watching = await server.connect(code, host), await server.connect(code, waiting)
    assert waiting.id in await players_after(server, days=100)
    await seated.tell("resign")
    await watching.tell("ready")
    assert await server.sql("SELECT player_id FROM seats") == [(waiting.id,)]


async def test_the_server_removes_an_unused_lobby_and_later_its_host_by_itself(serve):
    server = await serve(frozen=True)
    await server.new_race(await server.guest())

    async def is_empty(table, *, step):
        server.clock.advance(step)
        return not await server.sql(f"SELECT id FROM {table}")

    server.clock.advance(DAY)
    await eventually(lambda: is_empty("races", step=2))
    server.clock.step(90 * DAY)
    assert await eventually(lambda: is_empty("players", step=3600))
