import aiohttp
import pytest

from tests.support.features.admission import invited
from tests.support.features.daily import play_daily
from tests.support.features.people import new_club

pytestmark = pytest.mark.databases("sqlite")

CLUB_SITE = "https://club.example.org"


@pytest.fixture
async def server(serve):
    return await serve(allowed_origins="Club.example.org/board, http://laptop.test")


def page_at(origin, guest):
    return {"Origin": origin, "Cookie": f"samedeal={guest.token}"}


def cors(answer):
    return {name: value for name, value in answer.headers.items() if "Access-Control" in name}


async def test_a_listed_site_reads_as_nobody_even_with_a_cookie(server):
    north = await server.guest("North")
    headers = page_at(CLUB_SITE, north)
    paths = {"/api/session": 200, "/api/me/export": 401, "/api/races/ACDFHJ": 404, "/api/no": 404}
    for path, status in paths.items():
        answer = await server.request("GET", path, headers=headers)
        assert (answer.status, answer.headers.getall("Vary")) == (status, ["Origin"])
        assert cors(answer) == {
            "Access-Control-Allow-Origin": CLUB_SITE,
            "Access-Control-Expose-Headers": "Retry-After",
        }
        assert "Set-Cookie" not in answer.headers
    assert await server.get("/api/session", headers=headers) == await server.get("/api/session")

    code = await server.new_race(north)
    spectator = await server.connect(code, headers=headers)
    await spectator.send({"type": "ready"})
    assert (await spectator.next("error"))["code"] == "not_seated"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await server.open_socket("/ws/me", headers=headers)


async def test_no_write_preflight_or_other_site_is_allowed(server):
    north = await server.guest("North")
    headers = page_at(CLUB_SITE, north)
    asking = {"Access-Control-Request-Method": "POST"}
    for method in ("POST", "DELETE", "OPTIONS"):
        answer = await server.request(method, "/api/session", headers=headers | asking)
        assert (answer.error, cors(answer)) == ((403, "bad_origin"), {})
    for origin in ("http://club.example.org", f"{CLUB_SITE}.test", f"{CLUB_SITE}:8443", "null"):
        answer = await server.request("GET", "/api/lobby", headers=page_at(origin, north))
        assert (cors(answer), answer.headers["Vary"]) == ({}, "Origin")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await server.open_socket("/ws/lobby", headers=page_at(origin, north))


async def test_a_token_and_the_sites_own_pages_still_sign_in(server):
    north = await server.guest("North")
    own = page_at("http://laptop.test", north) | {"Host": "laptop.test"}
    for options in ({"by": north, "headers": {"Origin": CLUB_SITE}}, {"headers": own}):
        answer = await server.request("GET", "/api/session", **options)
        assert (answer.body["player"]["id"], cors(answer)) == (north.id, {})
        await server.post("/api/races", {"game": "freecell"}, **options)


async def test_a_private_site_is_open_to_no_other(serve):
    server = await serve(private=True, allowed_origins=CLUB_SITE)
    headers = page_at(CLUB_SITE, await invited(server, "North"))
    for path in ("/api/games", "/api/lobby"):
        assert cors(await server.request("GET", path, headers=headers)) == {}
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await server.open_socket("/ws/lobby", headers=headers)


@pytest.mark.databases("sqlite", "postgresql")
async def test_a_clubs_boards_are_public_only_while_its_organiser_says_so(server):
    north, south, east = [await server.guest(name) for name in ("North", "South", "East")]
    club = f"/api/clubs/{(await new_club(server, north, south))['id']}"
    for guest in (south, east):
        await play_daily(server, guest)
    boards = ("daily/freecell/leaderboard", "leaderboards/freecell/all", "leaderboards/overall/all")

    async def statuses(**options):
        return {(await server.request("GET", f"{club}/{b}", **options)).status for b in boards}

    assert (await server.request("PATCH", club, {"public_boards": True}, by=south)).status == 403
    assert await statuses() == {401}
    await server.request("PATCH", club, {"public_boards": True}, by=north)
    assert (await server.request("PATCH", club, {"name": "Tea"}, by=north)).body["public_boards"]
    for board in boards:
        entries = (await server.get(f"{club}/{board}"))["entries"]
        assert [entry["name"] for entry in entries] == ["South"]
    for rest in ("", "/events", "/tournaments"):
        assert (await server.request("GET", club + rest, by=east)).status in (403, 404)
    await server.request("PATCH", club, {"public_boards": False}, by=north)
    assert (await statuses(), await statuses(by=south)) == ({401}, {200})
    assert await statuses(by=east) <= {403, 404}
