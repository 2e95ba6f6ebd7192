"""Who may follow whose board, and what they are sent."""

import json

import pytest

from samedeal_server.rooms import followers
from tests.support.features.daily import attempt
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")
HIDDEN = ["boards_hidden"]

pytestmark = pytest.mark.databases("sqlite")


def ids(*sockets):
    return [socket.guest.id for socket in sockets]


async def test_a_hidden_board_opens_when_it_can_help_nobody(still):
    north, south, east = await still.running_race(3, deal=DEAL)
    stranger = await still.connect(north.code)
    await north.play(LINE)
    assert await stranger.follow(south) == await north.follow(south) == HIDDEN

    await south.tell("resign")
    await stranger.race_where(lambda race: race["open_boards"] == ids(east))
    assert await stranger.follow(north, east) == HIDDEN + ids(east)
    assert await north.follow(east) == ids(east)
    await east.play(LINE[:5])
    await north.catch_up()
    assert north.followed[east.guest.id] == east.board
    assert [m["seq"] for m in north.received if m["type"] == "board_diff"] == [1, 2, 3, 4, 5]

    await east.tell("resign")
    assert await stranger.follow(north, south, east) == ids(north, south, east)
    assert stranger.followed[north.guest.id] == north.board


async def test_someone_who_is_playing_follows_nobody_on_any_connection(still):
    north, south = await still.running_race(2, boards="everyone")
    second_tab = await still.connect(north.code, north.guest, watch=True)
    assert await north.follow(south) == await second_tab.follow(south) == HIDDEN
    assert await (await still.connect(north.code)).follow(south) == ids(south)
    assert north.race["ranked"] is False


async def test_a_host_without_a_seat_gets_the_boards_at_the_start_and_no_sooner(serve):
    server = await serve(countdown=3)
    teacher, north, south = [await server.guest(name) for name in ("Host", "North", "South")]
    code = await server.new_race(teacher, seats=2, boards="host")
    host, stranger = await server.connect(code, teacher, watch=True), await server.connect(code)
    players = [await server.connect(code, guest) for guest in (north, south)]
    assert (await host.follow(*players), await stranger.follow(*players)) == ([], HIDDEN)
    for player in players:
        await player.tell("ready")
    await host.race_where(lambda race: race["status"] == "countdown")
    assert await host.follow(*players) == []
    server.clock.advance(3)
    assert [(await host.next("board"))["player"] for _ in players] == ids(*players)


async def test_a_follower_who_takes_a_seat_loses_the_boards(still):
    north, south = await still.guest("North"), await still.guest("South")
    code = await still.new_race(north, seats=2, boards="everyone")
    player = await still.connect(code, north)
    second_tab = await still.connect(code, south, watch=True)
    assert await second_tab.follow(player) == []
    seated = await still.connect(code, south)
    assert (await second_tab.next("error"))["code"] == "boards_hidden"
    for socket in (player, seated):
        await socket.tell("ready")
    await second_tab.next("snapshot")
    await second_tab.catch_up()
    assert second_tab.followed == {}


async def test_an_attempt_at_a_daily_can_never_be_followed(still):
    player = await attempt(still, await still.guest())
    spectator = await still.connect(player.code)
    assert await spectator.follow(player) == HIDDEN
    await player.tell("resign")
    assert await spectator.follow(player) == HIDDEN
    assert "changes" not in json.dumps(spectator.received)


async def test_a_follow_replaces_the_last_and_names_at_most_sixteen(still):
    north, south = await still.running_race(2, deal=DEAL, boards="everyone")
    spectator = await still.connect(north.code)
    await spectator.follow(north)
    assert await spectator.follow(*[south] * 17) == ["bad_message"]
    assert await spectator.follow(south, south) == ids(south)
    await north.play(LINE[:1])
    await spectator.catch_up()
    assert "board_diff" not in [message["type"] for message in spectator.received]


async def test_a_crowd_shares_frames_that_span_several_moves(still, monkeypatch):
    monkeypatch.setattr(followers, "_WRITES_PER_TURN", 2)
    north, south = await still.running_race(2, deal=DEAL, boards="everyone")
    crowd = [await still.connect(north.code) for _ in range(6)]
    for played, spectator in enumerate(crowd):
        await spectator.follow(north, south)
        await north.play(LINE[5 * played : 5 * played + 5])
    for spectator in crowd:
        while spectator.followed[north.guest.id] != north.board:
            await spectator.next("board_diff")
    assert [message["type"] for message in crowd[0].received].count("board_diff") < 30
