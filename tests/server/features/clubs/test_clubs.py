import pytest

from samedeal_server.features.clubs import member_queries as members
from samedeal_server.features.clubs.limits import CLUBS_PER_PLAYER
from tests.support.features.daily import play_daily
from tests.support.features.people import new_club, placed


@pytest.fixture
async def trio(still):
    return [await still.guest(name) for name in ("North", "South", "West")]


async def join(server, club, guest):
    body = {"invitation": club["invitation"]}
    return await server.request("POST", "/api/memberships", body, by=guest)


async def test_an_invited_player_waits_until_the_organiser_admits_them(still, trio):
    organiser, guest, _ = trio
    club = await new_club(still, organiser)
    path = f"/api/clubs/{club['id']}"
    preview = await still.get(f"/api/invitations/{club['invitation'].lower()}")
    assert preview == {"id": club["id"], "name": "Otters", "size": 1, "role": None}
    pasted = {"invitation": f" https://example.org/join/{club['invitation']}/?from=chat "}
    for _ in range(2):
        assert (await join(still, pasted, guest)).body["role"] == "pending"
    assert (await still.request("GET", path, by=guest)).error == (403, "not_member")
    assert [one["name"] for one in (await still.get(path, by=organiser))["pending"]] == ["South"]

    await still.request("PUT", f"{path}/members/{guest.id}", by=organiser)
    seen = await still.get(path, by=guest)
    assert (seen["role"], seen["size"], seen["invitation"]) == ("member", 2, None)
    assert [one["id"] for one in (await still.get("/api/clubs", by=guest))["clubs"]] == [club["id"]]


async def test_without_approval_the_invitation_admits_until_it_is_replaced(still, trio):
    organiser, early, late = trio
    club = await new_club(still, organiser, approval=False)
    assert (await join(still, club, early)).body["role"] == "member"
    renewed = await still.post(f"/api/clubs/{club['id']}/invitation", by=organiser)
    assert (await join(still, club, late)).error == (404, "not_found")
    assert (await join(still, renewed, late)).body["role"] == "member"


async def test_once_approval_is_off_the_invitation_admits_someone_who_was_waiting(still, trio):
    organiser, guest, _ = trio
    club = await new_club(still, organiser)
    await join(still, club, guest)
    await still.request("PATCH", f"/api/clubs/{club['id']}", {"approval": False}, by=organiser)
    assert (await join(still, club, guest)).body["role"] == "member"


async def test_only_the_organiser_runs_the_club_and_only_members_see_it(still, trio):
    organiser, member, stranger = trio
    path = f"/api/clubs/{(await new_club(still, organiser, member))['id']}"
    for method, rest in [
        ("PATCH", ""),
        ("DELETE", ""),
        ("POST", "/invitation"),
        ("PUT", f"/members/{stranger.id}"),
        ("DELETE", f"/members/{organiser.id}"),
    ]:
        answer = await still.request(method, path + rest, {}, by=member)
        assert answer.error == (403, "not_organiser")
    for rest in ("", "/events", "/daily/freecell/leaderboard", "/leaderboards/freecell/all"):
        assert (await still.request("GET", path + rest, by=stranger)).error == (403, "not_member")
    unasked = await still.request("PUT", f"{path}/members/{stranger.id}", by=organiser)
    assert unasked.error == (404, "not_found")


async def test_the_organiser_leaves_only_after_handing_over(still, trio):
    organiser, member, stranger = trio
    path = f"/api/clubs/{(await new_club(still, organiser, member))['id']}"
    leave = ("DELETE", f"{path}/members/{organiser.id}")
    assert (await still.request(*leave, by=organiser)).error == (409, "organiser_stays")
    for heir, status in ((stranger.id, 404), ("\0", 400), (member.id, 200)):
        answer = await still.request("PATCH", path, {"organiser": heir}, by=organiser)
        assert answer.status == status
    assert (await still.request(*leave, by=organiser)).status == 200
    assert (await still.request("DELETE", path, by=member)).status == 200
    assert await still.get("/api/clubs", by=member) == {"clubs": []}


async def test_a_clubs_boards_rank_its_members_of_today(still, trio):
    organiser, member, waiting = trio
    club = await new_club(still, organiser, member)
    await join(still, club, waiting)
    for guest, seconds in ((waiting, 60), (member, 120), (organiser, 240)):
        await play_daily(still, guest, seconds=seconds)
    path = f"/api/clubs/{club['id']}"
    boards = (f"{path}/daily/freecell/leaderboard", f"{path}/leaderboards/freecell/month")
    for board in [await still.get(board, by=organiser) for board in boards]:
        assert placed(board) == [(1, "South"), (2, "North")]
        assert (board["total"], board["you"]["place"]) == (2, 2)
    await still.request("DELETE", f"{path}/members/{member.id}", by=organiser)
    for board in boards:
        assert placed(await still.get(board, by=organiser)) == [(1, "North")]


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_CLUBS"])
async def test_a_full_club_or_player_takes_no_more(still, trio, monkeypatch, limit):
    monkeypatch.setattr(members, limit, 1)
    club = await new_club(still, trio[0], approval=False)
    await new_club(still, trio[1])
    assert (await join(still, club, trio[1])).error == (409, "limit_reached")


async def test_founding_clubs_is_limited(serve):
    server = await serve(frozen=True, rate_limits=True)
    guest = await server.guest()
    for _ in range(CLUBS_PER_PLAYER.burst):
        await new_club(server, guest)
    answer = await server.request("POST", "/api/clubs", {"name": "One more"}, by=guest)
    assert answer.error == (429, "rate_limited")
