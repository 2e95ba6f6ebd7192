import asyncio
import json
import re

import aiohttp
import msgspec
import pytest
from sqlalchemy import event

from samedeal_server.features.accounts.limits import PASSWORDS_PER_CALLER
from samedeal_server.features.accounts.passwords import Passwords
from samedeal_server.mounted import ENDPOINTS, ROUTES
from samedeal_server.web.access import OPEN_ROUTES
from tests.support.features.admission import INVITATIONS, first_moderator, invitation_link, invited
from tests.support.features.overlays import new_key, open_overlay, refusal, shows
from tests.support.features.people import PASSWORD, claimed, new_club, operate, other_device
from tests.support.storage.contents import command

NOT_INVITED, BAD_INVITATION = (403, "not_invited"), (403, "bad_invitation")
DAY = 24 * 3600


@pytest.fixture
async def private(serve):
    return await serve(private=True, notice="Cake on Friday", site_name="Riverside")


async def make_private(server):
    server.settings = msgspec.structs.replace(server.settings, private=True)
    await server.restart()


async def is_in(server, guest):
    answer = await server.request("GET", "/api/lobby", by=guest)
    assert answer.status == 200 or answer.error == NOT_INVITED
    site = (await server.get("/api/session", by=guest))["site"]
    assert site["admitted"] == (answer.status == 200)
    return site["admitted"]


def enter(server, invitation, name="South"):
    return server.request("POST", "/api/players", {"name": name, "invitation": invitation})


def accept(server, invitation, guest):
    return server.request("POST", "/api/me/admission", {"invitation": invitation}, by=guest)


@pytest.mark.databases("sqlite")
async def test_every_route_and_socket_is_closed_unless_it_is_listed_as_open(server):
    earlier = await server.guest("South")
    code = await server.new_race(earlier)
    await make_private(server)
    routes = {(each.method, each.path) for each in ENDPOINTS}
    routes |= {("GET", path) for group in ROUTES for path in group.sockets}
    routes |= {("GET", "/api/openapi.json"), ("GET", "/static/{path}")}
    assert routes > OPEN_ROUTES
    for method, pattern in sorted(routes - OPEN_ROUTES):
        path = re.sub(r"\{\w+\}", code, pattern)
        for caller in (None, earlier):
            assert (await server.request(method, path, by=caller)).error == NOT_INVITED, pattern
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await server.connect(code, earlier)
    assert (await server.request("HEAD", f"/api/races/{code}")).status == 403
    for path in ("/healthz", "/readyz", "/static/icon.svg", "/api/games", "/api/privacy"):
        assert (await server.request("GET", path)).status == 200


@pytest.mark.databases("sqlite")
async def test_a_stranger_learns_only_the_sites_name(private):
    host = await first_moderator(private, "Northwind")
    code = await private.new_race(host, listed=True)
    seat = await private.connect(code, host)
    for path in ("/", f"/r/{code}", f"/players/{host.id}", "/leaderboards", "/api/session"):
        told = json.dumps(await private.get(path, headers={"Accept": "text/html"}))
        assert "Riverside" in told
        assert not re.search("Northwind|Cake", told), path
    assert (await private.get("/api/session", by=host))["site"]["notice"] == "Cake on Friday"
    assert seat.race["code"] == code
    for path in ("/api/players", "/api/session"):
        assert (await private.request("POST", path, {"name": "Northwind"})).error == NOT_INVITED
    assert (await enter(private, "ACDFHJ", "Northwind")).error == BAD_INVITATION


@pytest.mark.databases("sqlite")
async def test_signing_in_does_not_tell_a_stranger_which_names_exist(serve, monkeypatch):
    server = await serve(private=True, rate_limits=True)
    await first_moderator(server, "North")
    hashings = []

    async def hash_nothing(_passwords, work):
        hashings.append(work)
        return False

    monkeypatch.setattr(Passwords, "_run", hash_nothing)

    async def told(name):
        hashings.clear()
        attempts = [{"recovery_code": "ACDF"}, *[{}] * (PASSWORDS_PER_CALLER.burst + 1)]
        bodies = [{"name": name, "password": "a wrong one"} | each for each in attempts]
        answers = [await server.request("POST", "/api/tokens", body) for body in bodies]
        return [re.sub(r"\d+", "", answer.body["message"]) for answer in answers], len(hashings)

    answers, count = await told("North")
    assert answers[-1].startswith("too many attempts")
    assert count == PASSWORDS_PER_CALLER.burst
    assert await told("South") == (answers, count)


async def test_an_invitation_ends_when_it_is_used_up_expires_or_is_revoked(private):
    host = await first_moderator(private)
    once, brief, class_ = [
        await private.post(INVITATIONS, terms, by=host)
        for terms in (
            {},
            {"days": 1, "max_uses": 9},
            {"days": None, "max_uses": None, "note": " 7\nB"},
        )
    ]
    assert (await enter(private, once["code"], "North")).error == (409, "name_taken")
    rivals = await asyncio.gather(*(enter(private, once["code"]) for _ in range(4)))
    assert sorted(each.status for each in rivals) == [201, 403, 403, 403]

    private.clock.advance(DAY + 1)
    assert "expired" in (await enter(private, brief["code"])).body["message"]
    pasted = f"Come in: <{private.url}/invite#{class_['code'].lower()}>."
    east, robot = (
        await invited(private, "East", pasted),
        await invited(private, "Robot", pasted, bot=True),
    )
    assert (await accept(private, pasted, east)).status == 200
    listed = await private.get(f"{INVITATIONS}?limit=1", by=host)
    assert (listed["more"], listed["private"]) == (True, True)
    assert [(each["note"], each["uses"]) for each in listed["invitations"]] == [("7 B", 2)]

    await private.request("DELETE", f"{INVITATIONS}/{class_['id']}", by=host)
    assert "revoked" in (await enter(private, pasted)).body["message"]
    assert await is_in(private, robot)
    users = (await private.get(f"{INVITATIONS}/{class_['id']}/players", by=host))["players"]
    assert {each["id"] for each in users} == {east.id, robot.id}
    listed = (await private.get(INVITATIONS, by=host))["invitations"]
    assert sorted(each["status"] for each in listed) == ["expired", "revoked", "used_up", "used_up"]

    log = await private.sql(
        "SELECT action, role FROM audit_log WHERE actor_id IS NOT NULL ORDER BY id"
    )
    assert log == [
        *[("invite", "moderator")] * 3,
        ("revoke_invitation", "moderator"),
    ]
    stored = [await private.sql(f"SELECT * FROM {t}") for t in ("site_invitations", "audit_log")]
    export = await private.get("/api/me/export", by=host)
    assert len(export["tables"]["site_invitations"]) == 3
    assert class_["code"] not in f"{stored}{listed}{export}"


async def test_players_from_before_the_switch_keep_their_data_but_need_an_invitation(server):
    (north, _), (south, _) = await claimed(server, "North"), await claimed(server, "South")
    east, west = await server.guest("East"), await server.guest("West")
    await operate(server, "player", "promote", north.id)
    link = await invitation_link(server, "--uses", 0)
    assert (await accept(server, link, west)).status == 200
    club = await new_club(server, north)
    await make_private(server)
    assert [await is_in(server, each) for each in (north, south, east, west)] == [1, 0, 0, 1]

    assert (await accept(server, club["invitation"], south)).error == BAD_INVITATION
    laptop = await other_device(server, south)
    assert (await accept(server, link, south)).status == 200
    assert await is_in(server, laptop)
    assert (await server.get("/api/me/export", by=laptop))["player"]["admitted_at"]
    assert (await server.get("/api/me/export", by=east))["player"]["admitted_at"] is None
    await server.post("/api/me/delete", {}, by=east)
    await server.post("/api/me/delete", {"password": PASSWORD}, by=south)
    assert await server.sql("SELECT id FROM players WHERE invitation_id IS NOT NULL") == [
        (west.id,)
    ]
    again = await server.request("PUT", f"/api/moderation/admissions/{south.id}", by=north)
    assert again.error == (404, "not_found")


@pytest.mark.databases("sqlite")
async def test_a_former_moderator_is_admitted_until_that_is_withdrawn(server):
    south, _ = await claimed(server, "South")
    await operate(server, "player", "promote", south.id)
    await make_private(server)
    host, link = await first_moderator(server), await invitation_link(server)
    assert (await accept(server, link, south)).status == 200
    await invited(server, "East", link)  # The moderator did not use it up.
    seat = await server.connect(await server.new_race(south), south)

    await operate(server, "player", "demote", south.id)
    assert await is_in(server, south)
    await server.request("DELETE", f"/api/moderation/admissions/{south.id}", by=host)
    assert await seat.close_code() == 4003
    assert not await is_in(server, south)


async def check_withdrawal(first, second):
    host = await first_moderator(first)
    link = await invitation_link(first, "--uses", 5)
    south = await invited(second, "South", link)
    code = await second.new_race(south)
    seat = await second.connect(code, south)
    overlay = await open_overlay(second, await new_key(second, south, race=code))
    await shows(overlay, status="lobby")

    admission = f"/api/moderation/admissions/{south.id}"
    assert (await first.request("DELETE", admission, by=host)).status == 200
    assert await seat.close_code() == 4003
    assert await refusal(overlay) == "unauthorized"
    assert not await is_in(second, south)
    assert (await accept(second, link, south)).error == BAD_INVITATION
    assert (await first.request("PUT", admission, by=host)).status == 200
    assert await is_in(second, south)
    own = await first.request("DELETE", f"/api/moderation/admissions/{host.id}", by=host)
    assert own.error == (403, "conflict_of_interest")
    log = await first.sql(
        "SELECT action FROM audit_log WHERE subject = :id ORDER BY id", id=south.id
    )
    assert log == [("withdraw_admission",), ("admit",)]


@pytest.mark.databases("sqlite")
async def test_withdrawing_an_admission_shuts_a_player_out_at_once(private):
    await check_withdrawal(private, private)


@pytest.mark.databases("postgresql")
async def test_admission_holds_on_every_node(serve, redis):
    first, second = [await serve(private=True, redis=redis.url) for _ in range(2)]
    await check_withdrawal(first, second)
    link = await invitation_link(first, "--uses", 3)
    rivals = await asyncio.gather(*(enter(node, link, "West") for node in (first, second) * 4))
    assert sum(each.status == 201 for each in rivals) == 3


@pytest.mark.databases("sqlite")
async def test_a_request_looks_its_token_up_once_whether_the_site_is_private_or_not(server):
    south = await invited(server, "South")
    code = await server.new_race(south)

    async def lookups():
        seen = []
        event.listen(
            server.database.engine, "before_cursor_execute", lambda *call: seen.append(call[2])
        )
        for path in ("/api/session", "/api/daily", f"/api/races/{code}", "/api/clubs"):
            await server.get(path, by=south)
        await server.connect(code, south, watch=True)
        return sum("admitted_at" in statement for statement in seen)

    assert await lookups() == 5
    await make_private(server)
    assert await lookups() == 5


async def test_a_backup_keeps_invitations_and_admissions(private, serve, tmp_path):
    link = await invitation_link(private, "--uses", 2)
    south, file = await invited(private, "South", link), tmp_path / "copy.db"
    await command("backup", file, "--database", private.settings.database)
    url = f"sqlite:///{tmp_path / 'restored.db'}"
    await command("restore", file, "--database", url)
    restored = await serve(url, private=True)
    assert await is_in(restored, south)
    assert [(await enter(restored, link, name)).status for name in ("East", "West")] == [201, 403]
