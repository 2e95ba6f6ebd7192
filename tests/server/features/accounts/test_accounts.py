import asyncio
import json
import threading
from dataclasses import replace
from http.cookies import SimpleCookie

import pytest

from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.features.accounts import passwords
from samedeal_server.features.accounts.limits import PASSWORDS_PER_ACCOUNT, PASSWORDS_PER_CALLER
from samedeal_server.rooms.audience import SIGNED_OUT
from tests.support.features.daily import pass_days, play_daily
from tests.support.features.people import (
    PASSWORD,
    claimed,
    is_signed_in,
    new_club,
    other_device,
    placed,
    try_sign_in,
)

WRONG = (403, "wrong_credentials")


@pytest.mark.full_cost
async def test_a_claimed_name_signs_in_as_typed_after_a_restart(server):
    owner, code = await claimed(server, "Brisk Otter")
    await server.restart()
    answer = await try_sign_in(server, "  brisk  OTTER ")
    assert (answer.status, answer.body["id"], answer.body["claimed"]) == (201, owner.id, True)
    assert await is_signed_in(server, replace(owner, token=answer.body["token"]))
    assert await is_signed_in(server, owner)
    [(password_hash, stored_code)] = await server.sql(
        "SELECT password_hash, recovery_hash FROM accounts"
    )
    assert password_hash.startswith("$argon2id$")
    assert code.replace("-", "") not in stored_code


async def test_a_wrong_password_signs_nobody_in_and_makes_no_guest(server):
    await claimed(server, "North")
    for name, password in [("North", "eight of clubs"), ("North", ""), ("South", PASSWORD)]:
        answer = await server.request("POST", "/api/session", {"name": name, "password": password})
        assert answer.error == WRONG
    assert await server.sql("SELECT name FROM players") == [("North",)]


async def test_a_password_is_of_a_sensible_length_and_not_the_name(server):
    guest = await server.guest("Brisk Otter")
    for password in ("seven77", "x" * 257, "brisk otter"):
        answer = await server.request("POST", "/api/me/claim", {"password": password}, by=guest)
        assert answer.error == (400, "bad_password")
    await server.post("/api/me/claim", {"password": "caf\u00e9 au lait"}, by=guest)
    assert (await try_sign_in(server, guest.name, "cafe\u0301 au lait")).status == 201
    again = await server.request("POST", "/api/me/claim", {"password": PASSWORD}, by=guest)
    assert again.error == (409, "already_claimed")


async def test_a_browser_signs_in_and_out_without_seeing_a_token(server):
    owner, _ = await claimed(server, "North")
    answer = await server.request("POST", "/api/session", {"name": "North", "password": PASSWORD})
    assert answer.body == {
        "id": owner.id,
        "name": "North",
        "claimed": True,
        "moderator": False,
        "bot_account": False,
    }
    headers = {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}
    assert (await server.get("/api/session", headers=headers))["player"] == answer.body
    answer = await server.request("DELETE", "/api/session", headers=headers)
    assert SimpleCookie(answer.headers["Set-Cookie"])["samedeal"]["max-age"] == "0"
    assert (await server.get("/api/session", headers=headers))["player"] is None
    assert await is_signed_in(server, owner)


async def test_a_new_password_needs_the_old_one_and_signs_out_other_devices(server):
    owner, _ = await claimed(server, "North")
    other = await other_device(server, owner)
    change = {"password": "a wrong guess", "new_password": "nine of hearts"}
    assert (await server.request("POST", "/api/me/password", change, by=owner)).error == WRONG
    await server.post("/api/me/password", change | {"password": PASSWORD}, by=owner)
    assert (await is_signed_in(server, owner), await is_signed_in(server, other)) == (True, False)
    assert (await try_sign_in(server, "North")).error == WRONG
    assert (await try_sign_in(server, "North", "nine of hearts")).status == 201


async def test_a_recovery_code_works_once_as_typed_and_is_replaced(server):
    owner, code = await claimed(server, "North")
    assert (await try_sign_in(server, "North", "short", recovery_code=code)).status == 400
    typed = code.lower().replace("-", " ")
    both = [try_sign_in(server, "North", "nine of hearts", recovery_code=typed) for _ in "ab"]
    won, lost = sorted(await asyncio.gather(*both), key=lambda answer: answer.status)
    assert lost.error == WRONG
    assert not await is_signed_in(server, owner)

    owner, body = replace(owner, token=won.body["token"]), {"password": "nine of hearts"}
    newest = await server.post("/api/me/recovery-code", body, by=owner)
    replaced = won.body["recovery_code"]
    assert (await try_sign_in(server, "North", recovery_code=replaced)).error == WRONG
    assert (await try_sign_in(server, "North", **newest)).status == 201


async def test_signing_out_everywhere_ends_tokens_transfers_and_sockets(server):
    owner, _ = await claimed(server, "North")
    other = await other_device(server, owner)
    transfer = (await server.post("/api/me/transfer", by=other))["code"]
    socket = await server.connect(await server.new_race(other), other)
    await server.request("DELETE", "/api/me/tokens", by=owner)
    assert await socket.close_code() == SIGNED_OUT
    assert not await is_signed_in(server, owner)
    assert not await is_signed_in(server, other)
    assert (await server.request("POST", "/api/session", {"transfer": transfer})).status == 400


async def test_strangers_are_slowed_and_cannot_lock_the_owner_out(serve):
    server = await serve(frozen=True, rate_limits=True, trusted_proxies="127.0.0.1")
    owner, code = await claimed(server, "North")
    stranger, home = {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-For": "192.0.2.2"}
    for _ in range(PASSWORDS_PER_CALLER.burst):
        assert (await try_sign_in(server, "North", "a guess", headers=stranger)).error == WRONG
    assert (await try_sign_in(server, "north", headers=stranger)).error == (429, "rate_limited")
    assert (await try_sign_in(server, "North", headers=home)).status == 201

    while not server.services[Limits].wait(PASSWORDS_PER_ACCOUNT, owner.id):  # as a crowd would
        server.services[Limits].spend(PASSWORDS_PER_ACCOUNT, owner.id)
    assert (await try_sign_in(server, "North", headers=home)).error == (429, "rate_limited")
    assert (await try_sign_in(server, "North", headers=home, recovery_code=code)).status == 201
    server.clock.advance(60)
    assert (await try_sign_in(server, "North", headers=home)).status == 201


async def test_only_so_many_passwords_wait_to_be_hashed(monkeypatch):
    monkeypatch.setattr(passwords, "MAX_WAITING", 1)
    hasher, may_hash = passwords.Passwords(), threading.Event()
    monkeypatch.setattr(passwords, "_normalised", lambda password: may_hash.wait(20) and password)
    first = asyncio.create_task(hasher.hash(PASSWORD, "North"))
    await asyncio.sleep(0)
    with pytest.raises(ApiError, match="too many people"):
        await hasher.hash(PASSWORD, "South")
    may_hash.set()
    assert await hasher.matches(PASSWORD, await first)
    hasher.close()


async def test_the_export_has_no_secret_and_nothing_of_a_deal_until_it_opens(still):
    owner, _ = await claimed(still, "North")
    await new_club(still, owner)
    code = await play_daily(still, owner, seconds=60)
    [(seed,)] = await still.sql(
        "SELECT seed FROM deals JOIN races ON deal_id = deals.id WHERE code = :code", code=code
    )
    export = await still.get("/api/me/export", by=owner)
    assert export["player"]["name"] == "North"
    assert all(export["tables"][name] for name in ("results", "totals", "members", "accounts"))
    assert {"ratings", "rating_changes"} <= set(export["tables"])
    sealed = {"code": code, "game": "freecell", "sealed": True, "deal": None, "record": None}
    assert export["games"] == [sealed]
    assert not any(word in json.dumps(export["tables"]) for word in (seed, "hash", "record"))

    await pass_days(still)
    [game] = (await still.get("/api/me/export", by=owner))["games"]
    assert (game["sealed"], game["deal"]) == (False, {"seed": seed})
    assert game["record"]


async def test_deleting_frees_the_name_and_leaves_others_results_whole(still):
    (owner, code), rival = await claimed(still, "North"), await still.guest("South")
    attempt = await play_daily(still, owner, seconds=60)
    await play_daily(still, rival, seconds=90)
    assert (await still.request("POST", "/api/me/delete", {}, by=owner)).error == WRONG
    await still.post("/api/me/delete", {"password": PASSWORD}, by=owner)

    board = await still.get("/api/daily/freecell/leaderboard")
    assert placed(board) == [(1, "Deleted player"), (2, "South")]
    assert (await still.race(attempt))["standings"][0]["name"] == "Deleted player"
    assert not await is_signed_in(still, owner)
    assert (await try_sign_in(still, "North", recovery_code=code)).error == WRONG
    assert (await claimed(still, "North"))[0].id != owner.id


async def test_a_deleted_organisers_clubs_pass_on_or_end(server):
    organiser, heir, late = [await server.guest(name) for name in ("North", "South", "West")]
    await new_club(server, organiser)
    club = await new_club(server, organiser, heir, late)
    await server.post("/api/me/delete", {}, by=organiser)
    club = await server.get(f"/api/clubs/{club['id']}", by=heir)
    assert (club["role"], club["size"]) == ("organiser", 2)
    assert await server.sql("SELECT id FROM clubs") == [(club["id"],)]
