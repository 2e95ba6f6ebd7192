"""What a series keeps from round to round, and how its host ends a round."""

import pytest

from samedeal_server.features.replays.verify import read_replay, verify
from tests.support.features.people import operate
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


async def rematch(server, code, guest):
    return await server.post(f"/api/races/{code}/rematch", by=guest)


async def refusal(socket, type_, **fields):
    await socket.send({"type": type_, **fields})
    return (await socket.next("error"))["code"]


async def order(socket, type_, guest):
    await socket.send({"type": type_, "player": guest.id})
    await socket.catch_up()


def names(players):
    return [player["name"] for player in players]


async def lobby_with_teacher(server, *pupils, **config):
    teacher = await server.guest("Teacher")
    code = await server.new_race(teacher, deal=DEAL, **config)
    sockets = [await server.connect(code, await server.guest(name)) for name in pupils]
    return await server.connect(code, teacher, watch=True), *sockets


async def begin(teacher, *pupils):
    for pupil in pupils:
        await pupil.tell("ready")
    await teacher.tell("start")
    for pupil in pupils:
        await pupil.next("snapshot")


async def resigned_pair(server):
    players = await server.running_race(2, deal=DEAL)
    for player in players:
        await player.tell("resign")
    return players


async def test_a_pupil_who_asks_for_the_rematch_does_not_become_host(still):
    teacher, north = await lobby_with_teacher(still, "North")
    await begin(teacher, north)
    await north.tell("resign")
    await teacher.close()
    race = await rematch(still, north.code, north.guest)
    assert race["host"] == teacher.guest.id
    assert (await still.get(f"/api/races/{race['code']}/series"))["host"] == teacher.guest.id


@pytest.mark.databases("sqlite")
async def test_a_player_may_start_a_lobby_that_its_host_has_left_for_a_minute(still):
    teacher, north = await lobby_with_teacher(still, "North")
    await north.tell("ready")
    still.clock.advance(600)
    assert await refusal(north, "start") == "not_host"

    await teacher.close()
    await eventually(lambda: len(still.rooms.in_memory(north.code).audience) == 1)
    still.clock.advance(59)
    assert await refusal(north, "start") == "not_host"
    still.clock.advance(1)
    await north.race_where(lambda race: race["host_away"])
    await north.tell("start")
    race = await north.race_where(lambda race: race["status"] == "running")
    assert (race["host"], race["host_away"]) == (teacher.guest.id, False)


@pytest.mark.databases("sqlite")
async def test_a_host_who_comes_back_has_the_lobby_again(still):
    teacher = await still.guest()
    north = await still.connect(await still.new_race(teacher), await still.guest())
    await north.tell("ready")
    still.clock.advance(60)
    await north.race_where(lambda race: race["host_away"])
    assert not (await still.connect(north.code, teacher, watch=True)).race["host_away"]
    await north.race_where(lambda race: not race["host_away"])
    assert await refusal(north, "start") == "not_host"


@pytest.mark.parametrize("until", ["the host leaves", "the round is over"])
@pytest.mark.databases("sqlite")
async def test_a_host_in_a_round_that_is_being_played_is_not_away_from_the_next(still, until):
    teacher, north, south = await lobby_with_teacher(still, "North", "South")
    await begin(teacher, north, south)
    await north.tell("resign")
    code = (await rematch(still, north.code, north.guest))["code"]
    north = await still.connect(code, north.guest)
    await north.tell("ready")
    still.clock.advance(600)
    assert await refusal(north, "start") == "not_host"

    if until == "the host leaves":
        await teacher.close()
        await eventually(lambda: len(still.rooms.in_memory(south.code).audience) == 2)
    else:
        await south.tell("resign")
    still.clock.advance(59)
    assert await refusal(north, "start") == "not_host"
    still.clock.advance(1)
    await north.race_where(lambda race: race["host_away"])


async def test_a_ban_that_is_lifted_does_not_undo_a_removal(still):
    teacher, rude = await lobby_with_teacher(still, "Rude")
    await order(teacher, "remove", rude.guest)
    await operate(still, "player", "ban", rude.guest.id)
    await still.restart()
    await still.connect(rude.code, teacher.guest, watch=True)
    await operate(still, "player", "unban", rude.guest.id)
    race = (await still.connect(rude.code, rude.guest)).race
    assert (race["standings"], names(race["removed"])) == ([], ["Rude"])


async def test_a_removed_pupil_is_out_through_rounds_and_restarts_until_let_back(still):
    teacher, north, rude = await lobby_with_teacher(still, "North", "Rude")
    await order(teacher, "remove", rude.guest)
    await still.restart()
    rude = await still.connect(rude.code, rude.guest)
    assert (names(rude.race["standings"]), names(rude.race["removed"])) == (["North"], ["Rude"])
    teacher = await still.connect(rude.code, teacher.guest, watch=True)
    await begin(teacher, await still.connect(rude.code, north.guest))

    code = (await rematch(still, rude.code, teacher.guest))["code"]
    rude = await still.connect(code, rude.guest)
    assert await refusal(rude, "ready") == "not_seated"
    assert await refusal(rude, "readmit", player=rude.guest.id) == "not_host"
    await order(await still.connect(code, teacher.guest, watch=True), "readmit", rude.guest)
    await still.restart()
    race = await still.race(code)
    assert (names(race["standings"]), race["removed"]) == (["Rude"], [])


async def test_a_removed_player_gets_no_seat_by_asking_an_earlier_round_for_its_rematch(still):
    host, other = await resigned_pair(still)
    code = (await rematch(still, host.code, host.guest))["code"]
    await order(await still.connect(code, host.guest), "remove", other.guest)
    race = await rematch(still, other.code, other.guest)
    assert (names(race["standings"]), race["missing"]) == (["Player 1"], [])
    series = await still.get(f"/api/races/{code}/series")
    assert [entry["removed"] for entry in series["entries"]] == [False, True]


@pytest.mark.parametrize("restarts", [False, True])
async def test_the_last_rounds_players_keep_their_seats(still, restarts):
    host, friend = await resigned_pair(still)
    code = (await rematch(still, host.code, host.guest))["code"]
    still.clock.advance(600)
    if restarts:
        await still.restart()
    spectator = await still.connect(code, await still.guest("Spectator"))
    assert await refusal(spectator, "ready") == "not_seated"
    assert names(spectator.race["missing"]) == ["Player 2"]
    race = (await still.connect(code, friend.guest)).race
    assert (names(race["standings"]), race["missing"]) == (["Player 1", "Player 2"], [])


async def test_a_player_who_leaves_the_lobby_gives_up_the_kept_seat(still):
    host, friend = await resigned_pair(still)
    code = (await rematch(still, host.code, host.guest))["code"]
    await (await still.connect(code, friend.guest)).tell("resign")
    await still.restart()
    race = (await still.connect(code, await still.guest("Spectator"))).race
    assert (names(race["standings"]), race["missing"]) == (["Player 1", "Spectator"], [])


@pytest.mark.parametrize("how", ["deleted", "banned"])
async def test_no_seat_is_kept_for_someone_who_cannot_come_back(still, how):
    host, friend = await resigned_pair(still)
    lobby = await still.connect(
        (await rematch(still, host.code, friend.guest))["code"], friend.guest
    )
    if how == "deleted":
        await still.post("/api/me/delete", {}, by=host.guest)
    else:
        await operate(still, "player", "ban", host.guest.id)
    await still.inbox.deliver()
    race = (await still.connect(lobby.code, await still.guest("Spectator"))).race
    assert (names(race["standings"]), race["missing"]) == (["Player 2", "Spectator"], [])


async def test_a_missing_player_shows_under_their_new_name_and_exports_their_seat(still):
    host, friend = await resigned_pair(still)
    lobby = await still.connect((await rematch(still, host.code, host.guest))["code"], host.guest)
    await still.request("PATCH", "/api/me", {"name": "South"}, by=friend.guest)
    await lobby.race_where(lambda race: names(race["missing"]) == ["South"])
    tables = (await still.get("/api/me/export", by=friend.guest))["tables"]
    assert [row["removed"] for row in tables["rosters"]] == [False]


async def test_a_host_without_a_seat_ends_a_round_with_15_seconds_notice(still):
    teacher, north, south = await lobby_with_teacher(still, "North", "South")
    assert await refusal(teacher, "end") == "cannot_end"
    await begin(teacher, north, south)
    assert await refusal(north, "end") == "not_host"
    still.clock.advance(100)
    await teacher.tell("end")
    await north.race_where(lambda race: race["ends_ms"] == 115_000)
    still.clock.advance(14)
    await teacher.tell("end")
    await north.play(LINE)

    await still.restart()
    south = await still.connect(south.code, south.guest)
    assert (south.race["status"], south.race["ends_ms"]) == ("running", 115_000)
    still.clock.advance(1)
    race = await south.finished()
    assert [standing["state"] for standing in race["standings"]] == ["won", "timed_out"]
    await still.restart()
    async with still.session.get(f"{still.url}/api/races/{south.code}/replay") as answer:
        replay = read_replay(await answer.read())
    assert replay.race.ends_ms == 115_000
    verify(replay)


@pytest.mark.databases("sqlite")
async def test_a_host_hears_when_they_may_end_a_round_that_the_others_have_left(still):
    host, other = await still.running_race(2, deal=DEAL)
    room = still.rooms.in_memory(host.code)
    await host.tell("resign")
    await other.close()
    await eventually(lambda: len(room.audience) == 1)
    still.clock.advance(59)
    assert await refusal(host, "end") == "cannot_end"
    still.clock.advance(1)
    await host.race_where(lambda race: race["can_end"])
    await still.connect(other.code, other.guest)
    assert await refusal(host, "end") == "cannot_end"


@pytest.mark.parametrize("path", ["/api/daily/freecell", "/api/ghosts/freecell"])
async def test_only_a_friendly_race_can_be_ended(still, path):
    guest = await still.guest()
    (socket,) = await still.start((await still.post(path, by=guest))["code"], guest)
    assert await refusal(socket, "end") == "cannot_end"


async def test_every_round_hears_when_another_finishes(still):
    teacher, north, south = await lobby_with_teacher(still, "North", "South")
    await begin(teacher, north, south)
    await north.play(LINE)
    code = (await rematch(still, north.code, teacher.guest))["code"]
    projector = await still.connect(code, teacher.guest, watch=True)
    series = await still.get(f"/api/races/{code}/series")
    assert (series["entries"], series["playing"]) == ([], [{"code": north.code, "round": 1}])

    await south.tell("resign")
    still.clock.advance(1)
    await still.inbox.deliver()
    await projector.race_where(lambda race: race["finished_rounds"] == 1)
    series = await still.get(f"/api/races/{code}/series")
    assert (names(series["entries"]), series["playing"]) == (["North", "South"], [])
