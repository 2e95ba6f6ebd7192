"""A request says whom it is for, and a token's sockets end with it."""

import re
from dataclasses import replace
from http.cookies import SimpleCookie

import aiohttp
import pytest

from samedeal_server.mounted import ENDPOINTS
from samedeal_server.rooms.audience import SIGNED_OUT
from tests.support.features.matches import queue
from tests.support.features.people import PASSWORD, claimed, is_signed_in, operate, other_device

WRONG_PLAYER, NOBODY_THERE = (409, "wrong_player"), (401, "unauthorized")
# These two hand out a token, and neither read nor set the cookie.
FOR_PROGRAMS = {"/api/players", "/api/tokens"}


def browser(token, meant_for=None):
    named = {"Samedeal-Player": meant_for} if meant_for else {}
    return {"Cookie": f"samedeal={token}", **named}


async def test_every_write_and_the_export_is_refused_for_another_player_or_for_nobody(server):
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(south)
    writes = [e for e in ENDPOINTS if e.method != "GET" and e.path not in FOR_PROGRAMS]
    requests = [("GET", "/api/me/export"), *((e.method, e.path) for e in writes)]
    for method, template in requests:
        path = re.sub(r"{\w+}", code, template.replace("{game}", "freecell"))
        body = {"name": "West"} if (method, path) == ("POST", "/api/session") else {}
        for headers, refusal in [
            (browser(south.token, north.id), WRONG_PLAYER),
            (browser(south.token, "nobody"), WRONG_PLAYER),
            (browser("revoked", north.id), NOBODY_THERE),
        ]:
            answer = await server.request(method, path, body, headers=headers)
            assert answer.error == refusal, template
            assert "Set-Cookie" not in answer.headers
    assert sorted(await server.sql("SELECT name FROM players")) == [("North",), ("South",)]
    assert await is_signed_in(server, south)


async def test_the_right_player_may_be_named_in_any_case_or_not_at_all(server):
    north = await server.guest("North")
    for named in (north.id, north.id.upper(), None):
        await server.post("/api/races", {"game": "munger"}, headers=browser(north.token, named))


async def test_signing_in_replaces_a_dead_cookie_but_not_an_unexpected_player(server):
    (north, _), south = await claimed(server, "North"), await server.guest("South")
    proof = {"name": "North", "password": PASSWORD}
    unexpected = browser(south.token, "nobody")
    answer = await server.request("POST", "/api/session", proof, headers=unexpected)
    assert answer.error == WRONG_PLAYER
    await server.post("/api/session", proof, headers=browser("revoked", north.id))


async def test_a_socket_is_refused_for_another_player_and_takes_no_seat(server):
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(north)
    for path in (f"/ws/{code}", "/ws/queue/freecell"):
        for token, status in [(south.token, "409"), ("revoked", "401")]:
            with pytest.raises(aiohttp.WSServerHandshakeError, match=status):
                await server.open_socket(f"{path}?player={north.id}", headers=browser(token))
    assert south.id not in [each["player"] for each in (await server.race(code))["standings"]]
    await server.open_socket(f"/ws/{code}?player={north.id}", headers=browser(north.token))


async def test_the_session_tells_a_dead_cookie_from_none_and_can_leave_it_unrenewed(server):
    live = browser((await server.guest()).token)
    for headers, signed_out in [({}, False), (live, False), (browser("revoked"), True)]:
        assert (await server.get("/api/session", headers=headers))["signed_out"] is signed_out
    for query, renewed in [("", True), ("?renew=false", False)]:
        answer = await server.request("GET", f"/api/session{query}", headers=live)
        assert ("Set-Cookie" in answer.headers) is renewed


async def test_a_banned_player_can_sign_out(server):
    north = await server.guest("North")
    await operate(server, "player", "ban", north.id)
    answer = await server.request("DELETE", "/api/session", headers=browser(north.token, north.id))
    assert SimpleCookie(answer.headers["Set-Cookie"])["samedeal"]["max-age"] == "0"


async def test_signing_out_closes_that_tokens_sockets_and_other_devices_play_on(server):
    laptop, _ = await claimed(server, "North")
    phone = await other_device(server, laptop)
    [on_laptop] = await server.start(await server.new_race(laptop, seats=1), laptop)
    [on_phone] = await server.start(await server.new_race(phone, "munger", seats=1), phone)
    watching = await server.connect(on_phone.code, laptop, watch=True)
    queuing = await queue(server, laptop)
    await queuing.next("ghost_offer")

    await server.request("DELETE", "/api/session", by=laptop)
    for socket in (on_laptop, watching, queuing):
        assert await socket.close_code() == SIGNED_OUT
    await on_phone.play([{"type": "draw"}])


@pytest.mark.parametrize("has_account", [True, False])
async def test_another_sign_in_closes_the_sockets_of_the_cookie_it_replaces(server, has_account):
    before = (await claimed(server, "North"))[0] if has_account else await server.guest("North")
    await claimed(server, "South")
    socket = await server.connect(await server.new_race(before), before)
    proof = {"name": "South", "password": PASSWORD}
    headers = browser(before.token, before.id)
    await server.request("POST", "/api/session", proof | {"password": "wrong"}, headers=headers)
    await socket.catch_up()

    await server.post("/api/session", proof, headers=headers)
    assert await socket.close_code() == SIGNED_OUT
    # A guest has no other way back in, should the new cookie never arrive.
    assert await is_signed_in(server, before) is not has_account


async def test_a_guest_who_has_moved_can_sign_out_the_old_browser(server):
    old = await server.guest("North")
    transfer = (await server.post("/api/me/transfer", by=old))["code"]
    answer = await server.request("POST", "/api/session", {"transfer": transfer})
    new = replace(old, token=SimpleCookie(answer.headers["Set-Cookie"])["samedeal"].value)
    await server.request("DELETE", "/api/me/other-tokens", by=new)
    assert (await is_signed_in(server, old), await is_signed_in(server, new)) == (False, True)
