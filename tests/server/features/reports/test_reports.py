from contextlib import closing

import pytest

from samedeal_server.db.database import Database
from samedeal_server.features.audit.queries import REPORT_LIFE
from samedeal_server.features.moderation.limits import MAX_COUNTED_REPORTS
from samedeal_server.features.players.cleanup_queries import unused_guests
from samedeal_server.features.reports.queries import NewReport, add_report, remove_old_reports
from samedeal_server.features.reports.rules import merged_reasons
from tests.support.features.daily import play_daily
from tests.support.features.moderation import new_moderator, report
from tests.support.features.people import new_club, new_event, operate, play_deal
from tests.support.features.tournaments import guests, new_cup


async def test_reports_of_one_player_are_one_item_whose_reporters_only_a_moderator_sees(still):
    console, (north, east, south) = await new_moderator(still), await guests(still, 3)
    link = f"Look: https://example.org/players/{north.id.upper()}."
    for by, reason in (east, "rude"), (east, "rude"), (east, "a bot"), (None, "x\x1b[2J\ny\x00"):
        assert (await report(still, by, reason, player=link)).status == 201
    await report(still, south, "rude", player=east.id)
    await still.request("PATCH", "/api/me", {"name": "Innocent"}, by=north)

    first, second = (await console.get("reports"))["reports"]
    assert (first["player"], first["name"], first["report_count"]) == (north.id, "Innocent", 2)
    assert [(r["reporter"] and r["reporter"]["id"], r["reason"]) for r in first["reports"]] == [
        (None, "x [2J y"),
        (east.id, "rude\na bot"),
    ]
    assert first["reports"][1]["name"] == "North"
    assert (second["player"], second["reason"]) == (east.id, "rude")
    assert f"East ({east.id}): a bot" in await operate(still, "moderation", "reports")
    refused = await still.request("GET", "/api/moderation/reports", by=north)
    assert refused.error == (403, "not_moderator")

    await console.act("dismiss", first["key"], reason=f"{east.id} is mistaken")
    exported = await still.get("/api/me/export", by=north)
    assert east.id not in str(exported)
    assert console.guest.id not in str(exported)
    [made] = (await still.get("/api/me/export", by=south))["tables"]["reports"]
    assert made["reason"] == "rude"


async def test_what_the_reporter_may_not_see_is_refused_as_if_it_did_not_exist(still):
    console, (north, east, south) = await new_moderator(still), await guests(still, 3)
    club = await new_club(still, north, east)
    code = await play_deal(still, await new_event(still, club, north), north, moves=3)
    cup = await new_cup(still, north, start=False, club=club["id"])
    for real, unreal in [
        ({"player": north.id, "code": code.lower()}, {"player": north.id, "code": "AAAAAA"}),
        ({"club": club["id"]}, {"club": "0" * 16}),
        ({"tournament": f"http://example.org/tournaments/{cup.id}"}, {"tournament": "0" * 16}),
    ]:
        for outsider in south, None:
            hidden = await report(still, outsider, **real)
            assert (hidden.status, hidden.body) == (404, (await report(still, east, **unreal)).body)
        assert (await report(still, east, **real)).status == 201
    invitation = f"http://example.org/clubs/join/{club['invitation']}"
    assert (await report(still, south, club=invitation)).status == 201
    assert [case["kind"] for case in await console.queue()] == ["club", "tournament", "result"]

    await still.request("DELETE", f"/api/clubs/{club['id']}", by=north)
    assert [case["kind"] for case in await console.queue()] == ["result"]


@pytest.mark.databases("sqlite")
async def test_a_report_that_cannot_be_taken_says_why(server):
    north, east = await guests(server, 2)
    for reason, subject, cause in [
        (" \u200b ", {"player": east.id}, "needs a reason"),
        ("x" * 1001, {"player": east.id}, "up to 1000"),
        ("rude", {}, "send a `player`"),
        ("rude", {"player": east.id, "club": "1"}, "send a `player`"),
        ("rude", {"player": north.id}, "yourself"),
    ]:
        refused = await report(server, north, reason, **subject)
        assert (refused.status, cause in refused.body["message"]) == (400, True)


@pytest.mark.databases("sqlite")
async def test_a_class_can_report_but_one_player_cannot_flood(serve):
    server = await serve(frozen=True, rate_limits=True)
    rude, *pupils = [await server.guest() for _ in range(31)]
    assert {(await report(server, each, player=rude.id)).status for each in pupils} == {201}
    statuses = [(await report(server, rude, player=each.id)).status for each in pupils[:11]]
    assert statuses == [201] * 10 + [429]


async def test_a_flood_of_reports_buries_neither_another_report_nor_a_held_result(serve):
    server = await serve(frozen=True, fair_play=True)
    console, (north, east, south) = await new_moderator(server), await guests(server, 3)
    code = await play_daily(server, east)
    await report(server, south, player=north.id)
    await report(server, None, player=east.id, code=code)
    others = [await server.guest() for _ in range(MAX_COUNTED_REPORTS + 1)]
    for guest in others:
        for by in None, east:
            await report(server, by, player=guest.id)

    expected = [north.id, code, *(guest.id for guest in reversed(others))]
    pages = [await console.get("queue", limit=3, offset=offset) for offset in range(len(expected))]
    for offset, page in enumerate(pages):
        assert page["total"] == len(expected)
        assert [case["id"] for case in page["cases"]] == expected[offset : offset + 3]
    assert (await console.get("reports"))["reports"][0]["id"] == north.id


@pytest.mark.databases("postgresql")
async def test_two_players_can_report_each_other_at_once_on_two_nodes(still):
    (north, east), now = await guests(still, 2), still.clock.now()
    with (
        closing(Database(still.settings.database)) as one,
        closing(Database(still.settings.database)) as two,
        one.transaction(writes=True) as first,
        two.transaction(writes=True) as second,
    ):
        second.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
        add_report(first, NewReport("rude", east.id), north.id, now)
        add_report(second, NewReport("rude", north.id), east.id, now)
    assert len(await still.sql("SELECT * FROM reports")) == 2


async def test_reports_follow_deletion_and_then_expire(still):
    console, (north, east, south) = await new_moderator(still), await guests(still, 3)
    code = await play_daily(still, north, moves=3)
    await report(still, east, player=north.id)
    await report(still, east, player=north.id, code=code)
    await report(still, None, player=south.id)
    for guest in north, east:
        await still.post("/api/me/delete", {}, by=guest)
    _, result = await console.queue()
    assert (result["name"], result["actions"]) == ("Deleted player", ["strike", "dismiss"])
    assert result["reports"][0]["reporter"] is None
    assert "North" not in str(await still.sql("SELECT * FROM reports"))

    later = still.clock.now() + REPORT_LIFE * 1.01
    assert south.id not in await still.database.read(unused_guests, later)
    await still.database.write(remove_old_reports, later)
    assert await console.queue() == []
    assert south.id in await still.database.read(unused_guests, later)


def test_merged_reasons_stop_growing():
    merged = "first"
    for number in range(10):
        merged = merged_reasons(merged, f"{number}" * 1000)
    assert [line[0] for line in merged.split("\n")] == ["f", "0", "1", "2"]
