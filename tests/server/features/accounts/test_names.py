import asyncio
import re

import pytest

from tests.support.features.daily import play_daily
from tests.support.features.people import PASSWORD, claimed, placed, try_sign_in


@pytest.mark.parametrize(("one", "other"), [("นัด", "นิด"), ("Lan", "Ian"), ("Ali", "Ail")])
async def test_claiming_a_name_leaves_a_different_one_free(server, one, other):
    guest = await server.guest(one)
    owner, _ = await claimed(server, other)
    assert (await server.post("/api/me/claim", {"password": PASSWORD}, by=guest))["name"] == one
    assert (await try_sign_in(server, one.lower())).body["id"] == guest.id
    assert (await try_sign_in(server, other.upper())).body["id"] == owner.id


async def test_nobody_else_can_take_a_claimed_name_by_any_route(server):
    await claimed(server, "North")
    other, body = await server.guest("South"), {"name": " n0RTH "}
    for method, path, more in [
        ("POST", "/api/players", {}),
        ("POST", "/api/session", {}),
        ("PATCH", "/api/me", {}),
        ("POST", "/api/me/claim", {"password": PASSWORD}),
    ]:
        answer = await server.request(method, path, body | more, by=other)
        assert answer.error == (409, "name_taken")
    me = (await server.get("/api/session", by=other))["player"]
    assert me == {
        "id": other.id,
        "name": "South",
        "claimed": False,
        "moderator": False,
        "bot_account": False,
    }


async def test_guests_who_bear_the_name_get_a_number_in_their_rooms_too(server):
    namesake = await server.guest("NORTH")
    socket = await server.connect(await server.new_race(namesake), namesake)
    await claimed(server, "North")
    name = (await server.get(f"/api/players/{namesake.id}"))["name"]
    assert re.fullmatch(r"NORTH #\d{4}", name)
    await socket.race_where(lambda race: race["standings"][0]["name"] == name)
    answer = await server.request("POST", "/api/me/claim", {"password": PASSWORD}, by=namesake)
    assert answer.error == (400, "bad_name")


async def test_of_two_claims_at_once_one_wins(server):
    body, guests = {"name": "North", "password": PASSWORD}, [await server.guest() for _ in "ab"]
    claims = (server.request("POST", "/api/me/claim", body, by=guest) for guest in guests)
    assert sorted(answer.status for answer in await asyncio.gather(*claims)) == [201, 409]


async def test_renaming_moves_the_claim(server):
    owner, _ = await claimed(server, "North")
    answer = await server.request("PATCH", "/api/me", {"name": "South"}, by=owner)
    assert answer.body == {
        "id": owner.id,
        "name": "South",
        "claimed": True,
        "moderator": False,
        "bot_account": False,
    }
    assert (await server.guest("North")).name == "North"
    assert (await try_sign_in(server, "South")).body["id"] == owner.id


async def test_boards_mark_claimed_names_and_can_rank_only_them(still):
    guest, owner = await still.guest("South"), await still.guest("North")
    await play_daily(still, guest, seconds=60)
    await play_daily(still, owner, seconds=300)
    await still.post("/api/me/claim", {"password": PASSWORD}, by=owner)
    for path in ("/api/daily/freecell/leaderboard", "/api/leaderboards/freecell/week"):
        assert [entry["claimed"] for entry in (await still.get(path))["entries"]] == [False, True]
        board = await still.get(f"{path}?claimed=true", by=guest)
        assert (placed(board), board["total"], board["you"]) == ([(1, "North")], 1, None)
        assert (await still.get(f"{path}?claimed=true", by=owner))["you"]["place"] == 1
    assert (await still.get(f"/api/players/{owner.id}"))["claimed"]
