import re

import pytest
from sqlalchemy import event

from samedeal_server.features.friends import queries
from samedeal_server.features.friends.search_queries import MAX_FOUND, search
from samedeal_server.features.players.queries import add_guest
from tests.support.clock import NOON
from tests.support.features.matches import matched, queue
from tests.support.features.people import claimed, operate
from tests.support.features.social import block, challenge, follow, online, shows_as
from tests.support.storage.contents import command


async def found(server, typed):
    return [
        each["id"] for each in (await server.get("/api/players", params={"name": typed}))["players"]
    ]


async def names(server, guest, which):
    return [each["name"] for each in (await server.get(f"/api/me/{which}", by=guest))["players"]]


async def test_a_player_is_found_as_people_type(server):
    star, _ = await claimed(server, "North Star")
    longer, exact = await server.guest("Northerly"), await server.guest("North")
    ian, greek, han, odd = [await server.guest(n) for n in ("Ian", "Οδυσσέας", "北风", "5%_a")]
    for typed, expected in {
        "north": [exact, star, longer],
        " NORTH\u00a0 star ": [star],
        "Nоrthstаr": [star],  # Two letters are Cyrillic.
        "ｎｏｒｔｈ　ｓ": [star],
        "lan": [ian],
        "ΟΔΥΣΣΕΑΣ": [greek],
        "北": [han],
        "5%": [odd],
        f"See https://example.org/cards/players/{ian.id.upper()}.": [ian],
        han.id: [han],
        **{nothing: [] for nothing in ("%", "_", " ", "\u200b", "star", "/players/")},
    }.items():
        assert await found(server, typed) == [each.id for each in expected], typed
    await operate(server, "player", "ban", ian.id)
    await server.post("/api/me/delete", {}, by=han)
    assert [await found(server, typed) for typed in ("Ian", han.id, "Deleted")] == [[], [], []]


async def test_a_common_name_is_searched_by_index_and_gives_who_is_online_first(server):
    wanted = await server.guest("Guest")
    await server.database.write(lambda c: [add_guest(c, "Guest", NOON) for _ in range(30)])
    await online(server, wanted)
    await shows_as(server, wanted, is_online=True)
    ids = await found(server, "guest")
    assert (len(ids), ids[0]) == (MAX_FOUND, wanted.id)

    def plan(connection):
        sent = []
        event.listen(connection, "before_cursor_execute", lambda *call: sent.append(call[2:4]))
        search(connection, None, "gue")
        statement, values = sent[1]
        if connection.dialect.name == "sqlite":
            return connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values).all()
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        return connection.exec_driver_sql(f"EXPLAIN {statement}", values).all()

    steps = str(await server.database.read(plan))
    assert "SCAN players" not in steps
    assert "Seq Scan" not in steps
    assert "banned_at" not in steps
    for key in ("name_key", "look_key"):
        assert re.search(rf"\({key}>\? AND|Index Cond: \(+{key}\)::text ~>=~", steps)


async def test_lists_are_private_capped_and_go_with_their_player(server, monkeypatch):
    monkeypatch.setattr(queries, "MAX_LISTED", 2)
    north, east, south, west = [await server.guest(n) for n in ("North", "east", "South", "West")]
    for other in (south, east, east):
        assert (await follow(server, north, other))["following"]
    assert await names(server, north, "following") == ["east", "South"]
    await online(server, south)
    await shows_as(server, south, is_online=True)
    assert await names(server, north, "following") == ["South", "east"]

    async def refusal(id_):
        return (await server.request("PUT", f"/api/me/following/{id_}", by=north)).error[1]

    assert await refusal(west.id) == "limit_reached"
    assert (await refusal(north.id), await refusal("nobody")) == ("bad_request", "not_found")
    blocked = await block(server, north, east)
    assert (blocked["following"], blocked["blocked"]) == (False, True)
    assert await refusal(east.id) == "blocked"

    relation = await follow(server, east, north)
    assert (relation["following"], relation["blocked"]) == (True, False)
    own, theirs, followed = [await server.get("/api/me/export", by=g) for g in (north, east, south)]
    assert own["tables"]["blocks"] == [{"player_id": north.id, "other_id": east.id}]
    assert theirs["tables"]["blocks"] == followed["tables"]["follows"] == []

    await server.request("DELETE", f"/api/me/following/{south.id}", by=north)
    assert await names(server, north, "following") == []
    await server.post("/api/me/delete", {}, by=north)
    for table in ("follows", "blocks"):
        assert await server.sql(f"SELECT * FROM {table}") == []


@pytest.mark.parametrize("blocker_is_first", [True, False])
async def test_a_block_keeps_two_players_apart_in_the_queue(server, blocker_is_first):
    north, east, south = [await server.guest() for _ in range(3)]
    await block(server, north, east)
    first, second = (north, east) if blocker_is_first else (east, north)
    sockets = [await queue(server, guest) for guest in (first, second)]
    code, _ = await matched(server, south)
    assert (await sockets[0].next("matched"))["code"] == code

    await server.request("DELETE", f"/api/me/blocks/{east.id}", by=north)
    await (await server.connect(code, south)).send({"type": "resign"})
    assert len({(await socket.next("matched"))["code"] for socket in sockets}) == 1


@pytest.mark.databases("sqlite")
async def test_each_action_has_a_rate(serve):
    server = await serve(rate_limits=True, frozen=True)
    north, east = await server.guest(), await server.guest()
    for burst, method, path, body in (
        (6, "POST", "/api/duels", {"player": east.id, "game": "freecell"}),
        (60, "GET", "/api/players?name=a", None),
        (100, "DELETE", f"/api/me/following/{east.id}", None),
        (100, "DELETE", f"/api/me/blocks/{east.id}", None),
        (20, "PUT", "/api/me/presence", {"hidden": True}),
    ):
        statuses = [
            (await server.request(method, path, body, by=north)).status for _ in range(burst + 1)
        ]
        assert statuses.index(429) == burst, path


async def test_a_backup_keeps_lists_duels_and_tickets_and_nobody_online(serve, new_database):
    server = await serve()
    target = new_database("postgresql" if server.database.is_sqlite else "sqlite")
    north, east, south = [await server.guest(name) for name in ("North", "East", "South")]
    await follow(server, north, east)
    await block(server, north, south)
    duel = await challenge(server, east, north)
    await queue(server, north, "munger,athena")
    await shows_as(server, north, is_online=True)
    saved = await command("backup", "-", env={"SAMEDEAL_DATABASE": server.settings.database})
    await command("restore", "-", "--database", target, input=saved.stdout_bytes)

    restored = await serve(target)
    assert (await restored.get("/api/lobby"))["online"] == 0
    assert [await names(restored, north, each) for each in ("following", "blocks")] == [
        ["East"],
        ["South"],
    ]
    assert (await restored.get("/api/duels", by=north))["incoming"] == [duel]
    [ticket] = (await restored.get("/api/me/export", by=north))["tables"]["tickets"]
    assert list(ticket["ratings"]) == ["munger", "athena"]
