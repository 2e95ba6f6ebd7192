from http.cookies import SimpleCookie

import aiohttp
import pytest


async def sign_in(server, **body):
    answer = await server.request("POST", "/api/session", body)
    [cookie] = SimpleCookie(answer.headers["Set-Cookie"]).values()
    return answer.body, cookie, {"Cookie": f"{cookie.key}={cookie.value}"}


async def test_the_cookie_signs_in_and_is_kept_from_scripts_and_other_sites(server):
    player, cookie, headers = await sign_in(server, name="North")
    assert set(player) == {"id", "name", "claimed", "moderator", "bot_account"}
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", "")
    assert (await server.get("/api/session", headers=headers))["player"] == player
    stale = {"Cookie": f"{cookie.key}=stale"}
    assert (await server.get("/api/session", headers=stale))["player"] is None


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "http://127.0.0.1:1", "null"])
@pytest.mark.databases("sqlite")
async def test_a_page_from_another_origin_can_neither_write_nor_connect(server, origin):
    _, _, cookie = await sign_in(server, name="North")
    own, foreign = cookie | {"Origin": server.url}, cookie | {"Origin": origin}
    code = (await server.post("/api/races", {"game": "munger"}, headers=own))["code"]
    await server.connect(code, headers=own)
    answer = await server.request("POST", "/api/races", {"game": "munger"}, headers=foreign)
    assert answer.error == (403, "bad_origin")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await server.connect(code, headers=foreign)


async def test_a_transfer_code_works_once_as_typed_and_for_ten_minutes(still):
    guest = await still.guest("North")
    code = (await still.post("/api/me/transfer", by=guest))["code"]
    player, _, _ = await sign_in(still, transfer=f" {code[:5]} {code[5:]}".lower())
    assert player["id"] == guest.id

    late = (await still.post("/api/me/transfer", by=guest))["code"]
    still.clock.advance(600)
    for spent in (code, late):
        answer = await still.request("POST", "/api/session", {"transfer": spent})
        assert answer.error == (400, "bad_transfer")
