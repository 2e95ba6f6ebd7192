"""A tournament's race starts or forfeits by itself."""

import pytest

from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.commands import GiveUpSeat
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.store.new_races import RaceToAdd
from tests.support.features.people import new_club
from tests.support.wire import eventually


async def reserved_race(server, players=3, club=None, **config):
    guests = [await server.guest() for _ in range(players)]
    ids = tuple(guest.id for guest in guests)
    config = RaceConfig(
        kind="tournament",
        tournament="cup",
        game="freecell",
        host=ids[0],
        seats=players,
        time_limit=600,
        **config,
    )
    code, _ = await server.rooms.create(RaceToAdd(config, reserved_for=ids, club=club))
    return code, guests


def seated(race):
    return {standing["player"] for standing in race["standings"]}


@pytest.mark.databases("sqlite")
async def test_it_starts_at_its_deadline_with_all_who_checked_in(still):
    code, guests = await reserved_race(still, listed=True, ready_within=90)
    stays, drops, idle = [await still.connect(code, guest) for guest in guests]
    assert (stays.snapshot["deadline_ms"], stays.race["listed"]) == (90_000, False)
    await stays.tell("ready")
    await drops.tell("ready")
    await drops.close()
    still.clock.advance(90)
    race = await idle.race_where(lambda race: race["status"] == "running")
    assert (seated(race), race["host"], race["listed"]) == ({g.id for g in guests[:2]}, "", True)
    await stays.send({"type": "end"})
    assert (await stays.next("error"))["code"] == "not_host"


@pytest.mark.databases("sqlite")
async def test_a_freed_seat_is_not_waited_for_and_goes_to_nobody(still):
    code, guests = await reserved_race(still)
    await (await still.connect(code, guests[2])).tell("resign")
    stranger = await still.connect(code, await still.guest())
    await stranger.tell("ready")
    north, _ = await still.start(code, *guests[:2])
    assert seated(north.race) == {guest.id for guest in guests[:2]}


@pytest.mark.databases("sqlite")
async def test_a_tie_with_one_player_left_is_not_played(still):
    code, (north, south) = await reserved_race(still, 2, first_to=2)
    socket = await still.connect(code, north)
    await still.services[RoomRouter].run(GiveUpSeat(code, south.id))
    assert await socket.close_code() == 1000
    assert (await still.request("GET", f"/api/races/{code}")).status == 404


async def test_a_restart_just_before_the_deadline_leaves_time_to_check_in_again(still):
    code, guests = await reserved_race(still, 2, first_to=1)
    await (await still.connect(code, guests[0])).tell("ready")
    still.clock.advance(59)
    await still.restart()
    assert (await still.connect(code)).snapshot["deadline_ms"] == 20_000
    still.clock.advance(19)
    assert (await still.start(code, *guests))[0].race["status"] == "running"


async def test_a_clubs_race_is_seen_only_by_its_members_and_its_players(still):
    member, stranger = await still.guest(), await still.guest()
    code, guests = await reserved_race(still, 2, club=(await new_club(still, member))["id"])
    for player in await still.start(code, *guests):
        await player.tell("resign")
    for viewer, sees in ((member, True), (guests[1], True), (stranger, False), (None, False)):
        assert (await still.request("GET", f"/api/races/{code}", by=viewer)).status == (
            200 if sees else 404
        )
        history = await still.get(f"/api/players/{guests[1].id}/results", by=viewer)
        assert len(history["results"]) == sees


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(("one_resigns", "seconds"), [(True, 120), (False, 300)])
async def test_a_race_that_everyone_has_left_does_not_hold_up_the_round(
    still, one_resigns, seconds
):
    code, guests = await reserved_race(still, 2, first_to=1)
    sockets = await still.start(code, *guests)
    if one_resigns:
        await sockets[0].tell("resign")
    for socket in sockets:
        await socket.close()
    await eventually(lambda: not still.rooms.in_memory(code).audience)
    still.clock.advance(seconds - 1)
    assert (await still.race(code))["status"] == "running"
    still.clock.advance(1)
    assert (await still.race(code))["status"] == "finished"


@pytest.mark.databases("sqlite")
async def test_a_player_who_checked_in_and_left_is_offline_from_the_start(still):
    code, (north, south) = await reserved_race(still, 2, first_to=1)
    gone = await still.connect(code, north)
    await gone.tell("ready")
    await gone.close()
    await eventually(lambda: not still.rooms.in_memory(code).audience)
    (socket,) = await still.start(code, south)
    await socket.tell("resign")
    still.clock.advance(120)
    assert (await still.race(code))["status"] == "finished"


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_check_in_outlasts_the_room(still, restarts):
    code, (north, _) = await reserved_race(still, 2, first_to=1, ready_within=900)
    socket = await still.connect(code, north)
    await socket.tell("ready")
    await socket.close()
    await eventually(lambda: not still.rooms.in_memory(code).audience)
    still.clock.advance(90)
    await (still.restart() if restarts else eventually(lambda: not still.rooms.in_memory(code)))
    assert [each["state"] for each in (await still.race(code))["standings"]] == ["ready", "waiting"]
