import json
import re
from unittest.mock import Mock

import pytest

from samedeal_server.web import callers, pages
from samedeal_server.web.client.shared_answers import OWN_READS, SHARED_SECONDS
from tests.support.clock import MovableClock
from tests.support.features.tournaments import new_cup

pytestmark = pytest.mark.databases("sqlite")


async def test_a_deep_link_gets_the_page_with_a_relative_base_and_a_strict_policy(server):
    answer = await server.request("GET", "/r/ACDFHJ")
    assert '<base href="../"' in answer.body
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    unchanged = {"If-None-Match": answer.headers["ETag"]}
    assert (await server.request("GET", "/r/ACDFHJ", headers=unchanged)).status == 304
    assert (await server.request("GET", "/static/__init__.py")).status == 404


@pytest.mark.parametrize("accept", ["*/*", "text/*", ""])
async def test_a_link_preview_gets_any_page_and_nothing_else(server, accept):
    async def answer_to(path):
        async with server.session.get(server.url + path, headers={"Accept": accept}) as answer:
            return answer.status, answer.content_type

    for path in "/", "/daily/freecell", "/daily/freecell.", "/players/3f9c", "/Clubs", "/r/A":
        assert await answer_to(path) == (200, "text/html")
    for path in "/favicon.ico", "/robots.txt", "/api/daily/freecell/nothing", "/static/daily":
        assert await answer_to(path) == (404, "application/json")


async def open_page(server, path, guest=None):
    """The answer to a browser, and the data in it."""
    headers = {"Accept": "text/html"} | ({"Cookie": f"samedeal={guest.token}"} if guest else {})
    answer = await server.request("GET", path, headers=headers)
    [text] = re.findall(r'id="first-data">(.*?)</script>', answer.body)
    return answer, json.loads(text)


async def test_code_is_cached_for_good_and_only_under_its_own_hash(server):
    page, _ = await open_page(server, "/Daily/munger.")
    addresses = re.findall(r'"(static/\w+/(\S+\.(?:js|css)))"', page.body)
    assert [name for _, name in addresses] == ["base.css", "loader.js", "main.js", "pages/daily.js"]
    for address, name in addresses:
        answer = await server.request("GET", f"/{address}")
        assert "immutable" in answer.headers["Cache-Control"]
        assert '"table/' not in answer.body
        for other in f"/static/0123456789ab/{name}", f"/static/{name}":
            gone = await server.request("GET", other)
            assert (gone.status, gone.headers["Cache-Control"]) == (404, "no-store")


async def test_a_page_carries_its_visitors_own_answers_and_is_never_stored(server):
    north = await server.guest("</script><!--")
    code = await server.new_race(north, seats=2)
    await server.connect(code, north)
    page, data = await open_page(server, f"/r/{code.lower()}", north)
    assert data["api/session"] == await server.get("/api/session", by=north)
    assert data[f"api/races/{code}"]["standings"][0]["name"] == "</script><!--"
    assert "later-screens.js" in page.body
    assert page.headers["Cache-Control"] == "private, no-store"
    assert "ETag" not in page.headers
    assert f"samedeal={north.token}" in page.headers["Set-Cookie"]
    assert north.token not in page.body

    server.session.cookie_jar.clear()
    page, data = await open_page(server, f"/r/{code}")
    assert data["api/session"]["player"] is None
    assert "later-screens.js" not in page.body


async def test_the_home_page_looks_its_visitor_up_once(server, monkeypatch):
    north = await server.guest("North")
    look_up = Mock(wraps=callers.token_holders)
    monkeypatch.setattr(callers, "token_holders", look_up)
    _, data = await open_page(server, "/", north)
    assert "api/me/tournaments" in data
    assert [call.args[1] for call in look_up.call_args_list] == [[north.token]]


@pytest.fixture
def page_clock(monkeypatch):
    clock = MovableClock(frozen=True)
    monkeypatch.setattr(pages, "Clock", lambda: clock)
    return clock


async def test_only_a_crowd_of_signed_out_visitors_shares_the_home_pages_data(page_clock, server):
    async def tournaments_shown(guest=None):
        server.session.cookie_jar.clear()
        _, data = await open_page(server, "/", guest)
        return [each["entered"] for each in data["api/tournaments?limit=3"]["tournaments"]]

    north = await server.guest("North")
    for _ in range(OWN_READS - 1):
        assert await tournaments_shown() == []
    await new_cup(server, north, north, start=False)
    assert await tournaments_shown() == [False]

    await new_cup(server, north, north, start=False)
    assert await tournaments_shown(north) == [True, True]
    assert await tournaments_shown() == [False]
    page_clock.advance(SHARED_SECONDS)
    assert await tournaments_shown() == [False, False]


async def test_a_private_site_shares_nothing_with_a_crowd(page_clock, serve):
    server = await serve(private=True)
    for _ in range(OWN_READS + 1):
        assert list((await open_page(server, "/"))[1]) == ["api/games", "api/session"]


async def test_a_page_leaves_out_what_the_api_would_refuse(server):
    north, south = await server.guest("North"), await server.guest("South")
    club = await server.post("/api/clubs", {"name": "Lunch Break"}, by=north)
    path = f"/clubs/{club['id']}"
    assert f"api{path}" in (await open_page(server, path, north))[1]
    for refused in path, "/r/ACDFHJ", "/players/..%2Fme", "/no/such/page":
        assert list((await open_page(server, refused, south))[1]) == ["api/games", "api/session"]


async def test_the_sites_name_is_text_in_the_page_and_the_manifest(serve):
    server = await serve(site_name='Cards & "Co"')
    assert "<title>Cards &amp; &quot;Co&quot;</title>" in await server.get("/")
    manifest = json.loads(await server.get("/static/manifest.webmanifest"))
    assert manifest["name"] == manifest["short_name"] == 'Cards & "Co"'
