"""What someone who is not in a club is told, and what they are not."""

from datetime import timedelta

import pytest

from samedeal_server.features.players.cleanup_queries import remove_if_unused
from samedeal_server.rooms.audience import CLOSED_FOR_GOOD
from tests.support.features.people import new_club, new_event, play_deal, start_deal

REMOVALS = "/api/me/club-removals"


@pytest.fixture
async def trio(still):
    return [await still.guest(name) for name in ("North", "South", "West")]


@pytest.fixture
async def club(still, trio):
    """North organises it, South is a member and West is waiting."""
    club = await new_club(still, *trio[:2])
    await ask(still, club, trio[2])
    return club


async def ask(server, club, guest):
    await server.post("/api/memberships", {"invitation": club["invitation"]}, by=guest)


async def remove(server, club, guest, by):
    await server.request("DELETE", f"/api/clubs/{club['id']}/members/{guest.id}", by=by)


async def told(server, guest):
    removals = (await server.get(REMOVALS, by=guest))["removals"]
    return [(removal["name"], removal["reason"]) for removal in removals]


async def test_whoever_is_declined_or_removed_is_told_until_they_dismiss_it_or_ask_again(
    still, trio, club
):
    path = f"/api/clubs/{club['id']}"
    for guest in trio[1:]:
        await remove(still, club, guest, by=trio[0])
    await still.request("PATCH", path, {"name": "A later name"}, by=trio[0])
    for guest, reason in zip(trio[1:], ("removed", "declined"), strict=True):
        assert await told(still, guest) == [("Otters", reason)]
        assert reason in (await still.request("GET", path, by=guest)).body["message"]
    await still.request("DELETE", f"{REMOVALS}/{club['id']}", by=trio[1])
    assert [len(await told(still, guest)) for guest in trio] == [0, 0, 1]
    await ask(still, club, trio[2])
    assert await told(still, trio[2]) == []


async def test_someone_who_leaves_or_withdraws_is_told_nothing(still, trio, club):
    for guest in trio[1:]:
        await remove(still, club, guest, by=guest)
        assert await told(still, guest) == []


async def test_the_others_are_told_that_a_club_is_deleted(still, trio, club):
    await still.request("DELETE", f"/api/clubs/{club['id']}", by=trio[0])
    deleted = [("Otters", "club_deleted")]
    assert [await told(still, guest) for guest in trio] == [[], deleted, deleted]


async def test_a_removal_goes_with_its_account_or_its_unused_guest(still, trio, club):
    for guest in trio[1:]:
        await remove(still, club, guest, by=trio[0])
    await still.request("POST", "/api/me/delete", {}, by=trio[1])
    tomorrow = still.clock.now() + timedelta(days=1)
    assert await still.database.write(remove_if_unused, [trio[2].id], tomorrow) == 1
    assert await still.sql("SELECT * FROM club_removals") == []


async def test_an_organiser_can_learn_what_deleting_their_account_does(still, trio, club):
    still.clock.advance(1)
    alone = await new_club(still, trio[0])
    assert (await still.get("/api/me/club-handovers", by=trio[0]))["clubs"] == [
        {
            "id": club["id"],
            "name": "Otters",
            "heir": {"id": trio[1].id, "name": "South", "bot_account": False},
        },
        {"id": alone["id"], "name": "Otters", "heir": None},
    ]
    await still.request("POST", "/api/me/delete", {}, by=trio[0])
    assert await still.sql("SELECT id, organiser_id FROM clubs") == [(club["id"], trio[1].id)]


@pytest.mark.parametrize("status", ["pending", "declined", "removed"])
async def test_no_route_of_a_club_answers_a_non_member(still, trio, club, status):
    event = await new_event(still, club, trio[0])
    code = await play_deal(still, event, trio[0], moves=1)
    outsider, path = trio[1 if status == "removed" else 2], f"/api/clubs/{club['id']}"
    if status != "pending":
        await remove(still, club, outsider, by=trio[0])
    boards = ("daily/freecell/leaderboard", "leaderboards/freecell/all")
    for method, route in [
        *(("GET", f"{path}/{rest}") for rest in ("events", *boards)),
        *(("GET", event + rest) for rest in ("", "/results", "/results.csv")),
        *(("POST", f"{event}/deals/{number}") for number in (1, 2)),
        ("GET", path),
    ]:
        assert (await still.request(method, route, by=outsider)).error == (403, "not_member")
    assert (await still.request("GET", f"/api/races/{code}/event", by=outsider)).status == 404
    export = str(await still.get("/api/me/export", by=outsider))
    assert not [secret for secret in (code, trio[0].id, "Cup") if secret in export]


@pytest.mark.parametrize("how", ["leaves", "is removed", "club is deleted", "event is deleted"])
async def test_a_member_stops_watching_an_attempt_when_they_lose_the_right(still, trio, club, how):
    event = await new_event(still, club, trio[0])
    attempt = await start_deal(still, event, trio[0])
    watcher = await still.connect(attempt.code, trio[1])
    membership = f"/api/clubs/{club['id']}/members/{trio[1].id}"
    path, by = {
        "leaves": (membership, trio[1]),
        "is removed": (membership, trio[0]),
        "club is deleted": (f"/api/clubs/{club['id']}", trio[0]),
        "event is deleted": (event, trio[0]),
    }[how]
    await still.request("DELETE", path, by=by)
    assert await watcher.close_code() == CLOSED_FOR_GOOD
    await attempt.play([{"type": "restart"}])
