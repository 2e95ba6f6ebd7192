import pytest

from samedeal_server.common.errors import ApiError
from samedeal_server.features.reactions.limits import REACTIONS_PER_PLAYER
from samedeal_server.features.reactions.rules import clean_announcement
from tests.support.features.people import new_club, new_event, start_deal


async def react(server, code, guest, reaction="hello"):
    body = {"reaction": reaction}
    return await server.request("POST", f"/api/races/{code}/reactions", body, by=guest)


async def announce(server, code, guest, text="Last one"):
    body = {"text": text}
    return await server.request("POST", f"/api/races/{code}/announcements", body, by=guest)


async def heard_until_announcement(socket):
    """Messages arrive in order, so an announcement shows that no reaction is still to come."""
    heard = []
    while (message := await socket.next("reaction", "announcement"))["type"] == "reaction":
        heard.append((message["name"], message["reaction"]))
    return heard


async def test_a_spectator_is_not_heard_by_those_still_playing(server):
    host, playing, done = await server.running_race(3)
    code, fan = host.code, await server.guest("Fan")
    await done.tell("resign")
    second_tab = await server.connect(code, playing.guest, watch=True)
    signed_out = await server.connect(code)
    await react(server, code, fan, "wow")
    await react(server, code, done.guest, "good_game")
    await announce(server, code, host.guest)
    for socket in playing, second_tab:
        assert await heard_until_announcement(socket) == [("Player 3", "good_game")]
    for socket in done, signed_out:
        assert await heard_until_announcement(socket) == [("Fan", "wow"), ("Player 3", "good_game")]
    assert done.received[-1] == {
        "type": "announcement",
        "bot_account": False,
        "player": host.guest.id,
        "name": "Player 1",
        "text": "Last one",
    }


async def test_a_blocked_player_is_not_heard_and_a_removed_one_is_refused(server):
    north, south, pest = [await server.guest(name) for name in ("North", "South", "Pest")]
    code = await server.new_race(north)
    host, blocker, _ = [await server.connect(code, guest) for guest in (north, south, pest)]
    assert (await server.request("PUT", f"/api/me/blocks/{pest.id}", by=south)).status < 300
    await react(server, code, pest)
    await announce(server, code, north)
    assert await heard_until_announcement(host) == [("Pest", "hello")]
    assert await heard_until_announcement(blocker) == []

    await host.send({"type": "remove", "player": pest.id})
    await host.race_where(lambda race: race["removed"])
    assert (await react(server, code, pest)).error == (403, "not_in_race")
    await blocker.tell("ready")
    await host.tell("start")
    await react(server, code, pest)
    await announce(server, code, north)
    assert await heard_until_announcement(host) == []


@pytest.mark.databases("sqlite")
async def test_what_is_refused(serve):
    server = await serve(rate_limits=True)
    host, rival = await server.running_race(2)
    north, south, code = host.guest, rival.guest, host.code
    event = await new_event(server, await new_club(server, north), north)
    private = (await start_deal(server, event, north)).code
    assert (await react(server, code, None)).status == 401
    assert (await react(server, code, south, "any words")).error == (400, "bad_request")
    assert (await react(server, private, south)).error == (404, "not_found")
    assert (await react(server, private, north)).error == (400, "bad_request")
    assert (await announce(server, private, north)).error == (403, "not_host")
    assert (await announce(server, code, south)).error == (403, "not_host")
    fan, burst = await server.guest(), REACTIONS_PER_PLAYER.burst
    statuses = [(await react(server, code.lower(), fan)).status for _ in range(burst + 1)]
    assert statuses == [200] * burst + [429]


def test_an_announcement_becomes_one_plain_line():
    assert clean_announcement(" Round\t2\n\x1b[2J \u202eat 5 <b> ") == "Round 2 [2J at 5 <b>"
    for text in "", " \u200b\n", "x" * 101:
        with pytest.raises(ApiError, match="1 to 100 characters"):
            clean_announcement(text)
