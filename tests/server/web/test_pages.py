import pytest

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
