import asyncio
import csv
import io

import pytest

from samedeal_server.features.challenges.service import Challenges
from samedeal_server.features.clubs.spreadsheet import as_text
from tests.support.features.people import (
    in_hours,
    new_club,
    new_event,
    operate,
    placed,
    play_deal,
    start_deal,
)

NOT_OPEN = (409, "not_open")


@pytest.fixture
async def trio(still):
    """An organiser and two members."""
    return [await still.guest(name) for name in ("North", "South", "=1+1")]


@pytest.fixture
async def club(still, trio):
    return await new_club(still, *trio)


async def pass_hours(server, hours):
    server.clock.step(hours * 3600)
    await server.services[Challenges].settle()


async def test_members_who_enter_at_once_get_one_attempt_each_at_one_deal(still, trio, club):
    event = await new_event(still, club, trio[0], games=["Munger"], time_limit=600)
    entries = (still.request("POST", f"{event}/deals/1", by=guest) for guest in trio * 2)
    answers = await asyncio.gather(*entries)
    assert sorted(answer.status for answer in answers) == [200] * 3 + [201] * 3
    assert len({answer.body["code"] for answer in answers}) == 3
    assert {(a.body["game"], a.body["time_limit"]) for a in answers} == {("munger", 600)}
    assert await still.sql("SELECT count(*) FROM challenges WHERE day IS NULL") == [(1,)]
    code = answers[0].body["code"]
    [deal] = (await still.get(f"/api/races/{code}/event", by=trio[0]))["deals"]
    assert deal["attempt"] == {"code": code, "status": "lobby"}


async def test_only_members_enter_and_only_within_the_window(still, trio, club):
    window = {"opens_at": in_hours(still, 1), "closes_at": in_hours(still, 2)}
    event, stranger = await new_event(still, club, trio[0], **window), await still.guest()
    assert (await still.get(event, by=trio[1]))["status"] == "upcoming"
    assert (await still.request("POST", f"{event}/deals/1", by=trio[0])).error == NOT_OPEN
    await pass_hours(still, 1)
    for method, rest in (("POST", "/deals/1"), ("GET", ""), ("GET", "/results.csv")):
        assert (await still.request(method, event + rest, by=stranger)).error == (403, "not_member")
    for number in ("0", "2", "one", "9" * 30):
        assert (await still.request("POST", f"{event}/deals/{number}", by=trio[1])).status == 404
    await still.post(f"{event}/deals/1", by=trio[1])
    await pass_hours(still, 1)
    for guest in trio[1:]:  # the attempt that was not started has expired
        assert (await still.request("POST", f"{event}/deals/1", by=guest)).error == NOT_OPEN


async def test_a_deal_is_sealed_from_the_organiser_until_the_last_attempt_ends(still, trio, club):
    organiser, event = trio[0], await new_event(still, club, trio[0])
    code = await play_deal(still, event, organiser)
    last = await start_deal(still, event, trio[1])

    async def status_and_secrets():
        shown = await still.get(event, by=organiser)
        replay = await still.request("GET", f"/api/races/{code}/replay", by=organiser)
        [game] = (await still.get("/api/me/export", by=organiser))["games"]
        race = await still.get(f"/api/races/{code}", by=organiser)
        secrets = shown["deals"][0]["deal"], race["deal"], game["record"]
        return shown["status"], {replay.status == 200, *map(bool, secrets)}

    assert await status_and_secrets() == ("open", {False})
    await still.post(f"{event}/close", by=organiser)
    assert await status_and_secrets() == ("closing", {False})
    assert (await still.post(f"{event}/deals/1", by=trio[1]))["code"] == last.code
    await last.send({"type": "resign"})
    await last.finished()
    await still.services[Challenges].settle()
    assert await status_and_secrets() == ("finished", {True})


async def test_the_table_sums_the_dailys_points_and_touches_no_other_board(still, trio, club):
    event = await new_event(still, club, trio[0], games=["freecell", "freecell"])
    await play_deal(still, event, trio[0], 2, seconds=60)
    await play_deal(still, event, trio[1], 1, seconds=90)
    await play_deal(still, event, trio[1], 2, seconds=90)
    table = await still.get(f"{event}/results", by=trio[2])
    assert placed(table) == [(1, "South"), (2, "North")]
    first, second = table["entries"]
    assert [result["place"] for result in first["results"]] == [1, 2]
    assert first["points"] == sum(result["points"] for result in first["results"]) > 1000
    assert (second["results"][0], second["played"], second["won"]) == (None, 1, 1)
    assert (await still.get("/api/leaderboards/freecell/all"))["total"] == 0
    assert (await still.get("/api/daily/freecell", by=trio[0]))["streak"] == 0


async def test_points_by_place_are_shared_on_ties_and_download_as_text(still, trio, club):
    event = await new_event(still, club, trio[0], points=[10, 6, 4])
    await play_deal(still, event, trio[0], moves=0)
    for guest in trio[1:]:
        await play_deal(still, event, guest, seconds=60)
    answer = await still.request("GET", f"{event}/results.csv", by=trio[1])
    assert answer.headers["Content-Type"] == "text/csv; charset=utf-8"
    rows = csv.DictReader(io.StringIO(answer.body.removeprefix("\ufeff")))
    assert [(row["place"], row["name"], row["points"], row["deal_1_state"]) for row in rows] == [
        ("1", "'=1+1", "10", "won"),
        ("1", "South", "10", "won"),
        ("3", "North", "0", "resigned"),
    ]


@pytest.mark.parametrize(
    "name", ["=A1", "+1", "-x", "@me", "＝A1", "007", "1e5", "3/4", "March 1", "TRUE", "9 pm"]
)
def test_what_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_other_names_stay_as_they_are_and_no_formula_follows_a_semicolon():
    names = ["Brisk Otter", "Player 1", "May", "O'Hare, Jo", "🦦", "北"]
    assert [as_text(name) for name in names] == names
    assert as_text("a;=1+1") == "a;'=1+1"


async def test_an_event_that_cannot_be_held_is_refused_with_the_cause(still, trio, club):
    good = {"name": "Cup", "games": ["freecell"], "closes_at": in_hours(still, 1)}
    path = f"/api/clubs/{club['id']}/events"
    for change, cause in [
        ({"games": []}, "games"),
        ({"games": ["freecell"] * 11}, "games"),
        ({"games": ["chess"]}, "chess"),
        ({"name": " "}, "name"),
        ({"closes_at": in_hours(still, -1)}, "past"),
        ({"closes_at": "9999-12-31T23:59:59-12:00"}, "31 days"),
        ({"closes_at": "2031-03-13T12:00:00"}, "timezone"),
        ({"opens_at": "9999-12-31T23:59:59-12:00"}, "366 days"),
        ({"points": [-1]}, "points"),
    ]:
        answer = await still.request("POST", path, good | change, by=trio[0])
        assert (answer.status, cause in answer.body["message"]) == (400, True), answer
    assert (await still.request("POST", path, good, by=trio[1])).error == (403, "not_organiser")
    assert await still.get(path, by=trio[1]) == {"total": 0, "events": []}


async def test_deleting_an_event_or_its_club_leaves_players_their_results(still, trio, club):
    events = [await new_event(still, club, trio[0]) for _ in "ab"]
    for event in events:
        await play_deal(still, event, trio[1], moves=3)
    assert (await still.request("DELETE", events[0], by=trio[1])).error == (403, "not_organiser")
    await still.request("DELETE", events[0], by=trio[0])
    assert (await still.get(f"/api/clubs/{club['id']}/events", by=trio[1]))["total"] == 1
    await still.request("DELETE", f"/api/clubs/{club['id']}", by=trio[0])
    assert (await still.request("GET", events[1], by=trio[1])).status == 404
    own = await still.get(f"/api/players/{trio[1].id}/results", by=trio[1])
    assert len(own["results"]) == 2


async def test_a_restore_draws_again_each_deal_that_nobody_had_seen(still, trio, club, tmp_path):
    event = await new_event(still, club, trio[0], games=["freecell"] * 2, points=[5])
    await play_deal(still, event, trio[0], 1, moves=3)
    await still.post(f"{event}/deals/2", by=trio[0])
    await operate(still, "backup", str(tmp_path / "backup.db"))
    await still.stop()
    await operate(still, "restore", str(tmp_path / "backup.db"), "--replace")
    await still.open()

    drawn = "SELECT number FROM event_deals WHERE challenge_id IS NOT NULL"
    assert await still.sql(drawn) == [(1,)]
    await play_deal(still, event, trio[0], 2, moves=3)
    assert (await still.get(f"{event}/results", by=trio[0]))["entries"][0]["points"] == 10
