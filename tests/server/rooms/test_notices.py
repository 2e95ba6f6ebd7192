"""Changes made in the database reach the rooms and sockets that they concern, and only those."""

import pytest

from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.players.queries import sign_out_everywhere
from samedeal_server.race.race import Race
from samedeal_server.rooms.router import RoomRouter
from tests.support.features.people import PASSWORD, operate


@pytest.mark.parametrize("is_committed", [False, True])
async def test_a_ban_closes_the_socket_though_the_answer_to_a_commit_is_lost(
    still, monkeypatch, is_committed
):
    (player,) = await still.running_race(1)
    write = still.database.write

    async def unanswered(query, *arguments):
        if is_committed:
            await write(query, *arguments)
        raise DatabaseUnavailable("the connection was lost")

    await operate(still, "player", "ban", player.guest.id)
    with monkeypatch.context() as patch:
        patch.setattr(still.database, "write", unanswered)
        await still.inbox.deliver()
    assert await player.close_code() == 4003
    await still.inbox.deliver()
    assert await still.sql("SELECT * FROM notices") == []


async def test_a_sign_out_during_a_handshake_closes_that_socket_too(still, monkeypatch):
    guest = await still.guest()
    code, router = await still.new_race(guest), still.services[RoomRouter]
    session_opener = router.session_opener

    async def signed_out_meanwhile(*arguments):
        await still.database.write(sign_out_everywhere, guest.id)
        await still.inbox.deliver()
        return await session_opener(*arguments)

    monkeypatch.setattr(router, "session_opener", signed_out_meanwhile)
    frames = await still.open_socket(f"/ws/{code}", guest)
    assert (await frames.receive()).data == 4003
    assert (await still.race(code))["standings"] == []


async def test_claiming_a_name_visits_only_the_rooms_of_those_who_bear_it(still, monkeypatch):
    namesake = await still.guest("North")
    socket = await still.connect(await still.new_race(namesake), namesake)
    await still.running_race(1)
    visited, rename = [], Race.rename
    monkeypatch.setattr(
        Race, "rename", lambda race, player: (visited.append(race.code), rename(race, player))
    )
    await still.post("/api/me/claim", {"password": PASSWORD}, by=await still.guest("North"))
    await socket.race_where(lambda race: "#" in race["standings"][0]["name"])
    assert visited == [socket.code]
