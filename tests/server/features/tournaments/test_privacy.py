from collections import defaultdict
from types import SimpleNamespace

import aiohttp
import pytest

from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.mounted import ENDPOINTS
from tests.support.features.people import new_club, operate
from tests.support.features.tournaments import Cup, guests, new_cup

CHANGED = {"type": "changed"}


async def leaks(server, viewer, cup, code, winner, loser):
    """The routes that show the viewer the tournament or its race."""
    known = {"code": code, "game": "freecell", "player": winner.id, "other": loser.id}
    paths = {
        endpoint.path.format_map(defaultdict(lambda: "1", known, id=id_))
        for endpoint in ENDPOINTS
        if endpoint.method == "GET"
        for id_ in (cup.id, winner.id)
    }
    answers = {path: await server.request("GET", path, by=viewer) for path in paths}
    return [
        path
        for path, answer in answers.items()
        if answer.status == 200 and any(id_ in f"{path} {answer.body}" for id_ in (code, "Cup"))
    ]


@pytest.mark.databases("sqlite")
async def test_a_page_and_a_player_are_told_of_the_start(still):
    north, east = await guests(still, 2)
    cup = await new_cup(still, north, north, east, start=False)
    page = await still.open_socket(f"/ws/tournaments/{cup.id}")
    assert await page.receive_json() == CHANGED
    own = await still.open_socket("/ws/me", east)
    await cup.ask("start")
    assert await page.receive_json(timeout=10) == CHANGED
    while (await own.receive_json(timeout=10)).get("subject") != "tournaments":
        pass
    assert (await still.get("/api/me/tournaments", by=east))["tournaments"][0]["your_race"]


@pytest.mark.databases("sqlite")
async def test_nobody_outside_a_club_sees_its_tournament(still):
    north, east, south, outsider = await guests(still, 4)
    club = await new_club(still, north, east, south)
    body = {"name": "Cup", "game": "freecell", "format": "league", "club": club["id"]}
    refused = await still.request("POST", "/api/tournaments", body, by=east)
    assert refused.error == (403, "not_organiser")
    cup = await new_cup(still, north, north, east, club=club["id"])
    code = await cup.play(east, north)
    await cup.until(status="finished")

    own_list, podiums = f"/api/clubs/{club['id']}/tournaments", f"/api/players/{east.id}/podiums"
    paths = [cup.path + part for part in ("", "/results.txt", "/results.csv", "/qr")]
    paths.append(f"/api/races/{code}")
    for viewer in (outsider, None):
        for path in paths:
            assert (await still.request("GET", path, by=viewer)).error == (404, "not_found")
        assert await still.get(podiums, by=viewer) == {"podiums": []}
        with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
            await still.open_socket(f"/ws/tournaments/{cup.id}", viewer)
    assert await leaks(still, outsider, cup, code, east, north) == []
    for action in ("entries", "start", "cancel"):
        assert (await cup.attempt(action, outsider)).error == (404, "not_found")
    assert (await still.request("GET", own_list, by=outsider)).error == (403, "not_member")
    assert await still.get("/api/tournaments?status=finished", by=south) == {"tournaments": []}

    assert {cup.path, podiums} < set(await leaks(still, south, cup, code, east, north))
    for path in paths:
        await still.get(path, by=south)
    assert len((await still.get(podiums, by=south))["podiums"]) == 1
    assert (await still.get(own_list, by=south))["tournaments"][0]["club"]["name"] == "Otters"


async def test_a_tournament_follows_its_club(still):
    north, east, south = await guests(still, 3)
    club = await new_club(still, north, east, south)
    cup = await new_cup(still, north, north, east, south, format="league", club=club["id"])
    page = await still.open_socket(f"/ws/tournaments/{cup.id}", north)
    await still.request("PATCH", f"/api/clubs/{club['id']}", {"organiser": east.id}, by=north)
    await still.request("DELETE", f"/api/clubs/{club['id']}/members/{north.id}", by=north)
    assert {frame.data async for frame in page} == {'{"type":"changed"}'}
    await still.services[Tournaments].follow_departures()

    cup.organiser = east
    await cup.play(east, south)
    assert (await cup.table("left"))[1:] == [(2, "North", "left_club"), (2, "South", None)]
    await cup.ask("pause")
    playing = await still.start(await cup.race_of(east), east, south)
    await still.request("DELETE", f"/api/clubs/{club['id']}", by=east)
    await cup.play_out(playing)
    await still.services[Tournaments].update()
    assert await still.sql("SELECT count(*) FROM tournament_entries") == [(0,)]


async def test_an_export_and_a_backup_hold_a_tournament(still, serve, new_database, tmp_path):
    north, east, south, west = await guests(still, 4)
    cup = await new_cup(still, north, north, east, south, west)
    await cup.play(south, east)
    shown = await cup.show()
    tables = (await still.get("/api/me/export", by=north))["tables"]
    assert [row["id"] for row in tables["tournaments"]] == [cup.id]
    assert [row["player_id"] for row in tables["tournament_entries"]] == [north.id]

    await operate(still, "backup", str(tmp_path / "backup"))
    url = new_database("sqlite")
    await operate(
        SimpleNamespace(settings=SimpleNamespace(database=url)), "restore", str(tmp_path / "backup")
    )
    restored = await serve(url, frozen=True)
    cup = Cup(restored, cup.id, north)
    assert await cup.show() == shown
    # The lobby's deal may have been played and published since the backup.
    code = shown["your_race"]
    assert [bool((await each.race(code))["commitment"]) for each in (still, restored)] == [
        True,
        False,
    ]
    await cup.play(west, north)
    await cup.play(west, south)
    await cup.until(status="finished")
