import json
import logging

import pytest

from samedeal_server.features.overlays import service
from samedeal_server.features.overlays.limits import MAX_KEYS_PER_PLAYER
from tests.support.features.overlays import new_key, open_overlay, refusal, shows
from tests.support.features.people import new_club, new_event, operate, start_deal
from tests.support.wire import Socket, eventually

KEYS = "/api/watch-keys"


async def test_a_key_is_given_once_stored_hashed_and_changed_only_by_its_maker(still, caplog):
    caplog.set_level(logging.DEBUG)
    north, south = await still.guest("North"), await still.guest("South")
    code, other = await still.new_race(south), await still.new_race(south, "munger")
    key = await new_key(still, north, race=f" {still.url}/r/{code.lower()} ")
    path, overlay = f"{KEYS}/{key['id']}", await open_overlay(still, key)
    await shows(overlay, game="freecell")

    listed = {"id": key["id"], "title": "FreeCell race", "created_at": key["created_at"]}
    assert await still.get(KEYS, by=north) == {"keys": [listed]}
    assert await still.get(KEYS, by=south) == {"keys": []}
    export = await still.get("/api/me/export", by=north)
    assert [row["id"] for row in export["tables"]["watch_keys"]] == [key["id"]]
    kept = json.dumps(export) + repr(await still.sql("SELECT * FROM watch_keys")) + caplog.text
    assert key["key"] not in kept
    as_token = {"Authorization": f"Bearer {key['key']}"}
    assert (await still.request("GET", KEYS, headers=as_token)).error == (401, "unauthorized")

    for method, body in (("PATCH", {"race": other}), ("DELETE", None)):
        assert (await still.request(method, path, body, by=south)).error == (404, "not_found")
    await still.request("PATCH", path, {"race": other}, by=north)
    await shows(overlay, game="munger")
    await still.request("DELETE", path, by=north)
    assert await refusal(overlay) == "unauthorized"
    assert await refusal(await open_overlay(still, key)) == "unauthorized"


async def test_a_ban_or_a_deletion_stops_an_open_overlay(still):
    north, south, host = [await still.guest(name) for name in ("North", "South", "East")]
    code = await still.new_race(host)
    keys = [await new_key(still, maker, race=code) for maker in (north, south)]
    banned, deleted = [await open_overlay(still, key) for key in keys]
    for overlay in (banned, deleted):
        await shows(overlay, status="lobby")

    await operate(still, "player", "ban", north.id)
    await still.inbox.check()
    assert await refusal(banned) == "unauthorized"
    await still.post("/api/me/delete", {}, by=south)
    assert await refusal(deleted) == "unauthorized"
    assert await still.sql("SELECT id FROM watch_keys") == [(keys[0]["id"],)]


async def test_a_key_sees_a_private_race_only_while_its_maker_may(still):
    north, south, outsider = [await still.guest(name) for name in ("North", "South", "West")]
    club = await new_club(still, north, south)
    attempt = await start_deal(still, await new_event(still, club, north), north)
    refused = await still.request("POST", KEYS, {"race": attempt.code}, by=outsider)
    assert refused.error == (404, "not_found")

    overlay = await open_overlay(still, await new_key(still, south, race=attempt.code))
    await shows(overlay, kind="event", open_boards=[])
    await still.request("DELETE", f"/api/clubs/{club['id']}/members/{south.id}", by=north)
    await overlay.race_where(lambda race: race is None)


@pytest.mark.databases("sqlite")
async def test_bad_requests_and_limits(still, monkeypatch):
    north = await still.guest("North")
    code = await still.new_race(north)
    for body, error in (
        ({}, (400, "bad_request")),
        ({"race": code, "tournament": "a"}, (400, "bad_request")),
        ({"race": "ACDFHJ"}, (404, "not_found")),
        ({"tournament": "a"}, (404, "not_found")),
    ):
        assert (await still.request("POST", KEYS, body, by=north)).error == error
    keys = [await new_key(still, north, race=code) for _ in range(MAX_KEYS_PER_PLAYER)]
    assert (await still.request("POST", KEYS, {"race": code}, by=north)).error[1] == "limit_reached"

    monkeypatch.setattr(service, "MAX_SOCKETS_PER_KEY", 1)
    first = await open_overlay(still, keys[0])
    await shows(first, status="lobby")
    assert await refusal(await open_overlay(still, keys[0])) == "limit_reached"
    await first.close()
    await eventually(lambda: not still.services[service.Overlays].sockets_by_key)
    assert not still.rooms.in_memory(code).audience

    silent = Socket(await still.open_socket("/ws/overlay", north), None, None)
    await silent.next("hello")
    await silent.send({"type": "follow", "players": [north.id]})
    assert (await silent.next())["code"] == "boards_hidden"
    still.clock.advance(service.KEY_WITHIN_SECONDS)
    assert await refusal(silent) == "too_slow"
