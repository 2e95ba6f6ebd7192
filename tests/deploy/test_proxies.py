import asyncio
import re
import sys
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urljoin

import aiohttp
import pytest

from tests.deploy.proxies import NGINX_READ_SECONDS, start_caddy, start_nginx
from tests.support.storage.postgresql import free_port
from tests.support.wire import eventually, waiting

HEARTBEAT = 1
PROXIES = {
    "nginx.conf": (start_nginx, ""),
    "nginx-subpath.conf": (start_nginx, "/solitaire"),
    "Caddyfile": (start_caddy, ""),
    "subpath.Caddyfile": (start_caddy, "/solitaire"),
}


@dataclass
class Front:
    origin: str
    path: str

    @property
    def url(self):
        return self.origin + self.path


@pytest.fixture(params=PROXIES)
async def behind_proxy(request, serve, tmp_path):
    """`await behind_proxy(**settings)` starts a server as the proxy's file says to."""
    start, path = PROXIES[request.param]
    processes = []

    async def behind_proxy(**settings):
        port = free_port()
        front = Front(f"https://example.org:{port}", path)
        public_url = front.url if path else None
        server = await serve(public_url=public_url, trusted_proxies="127.0.0.1", **settings)
        upstream = f"127.0.0.1:{server.settings.port}"
        processes.append(start(request.param, tmp_path, port, upstream))
        return front

    yield behind_proxy
    for process in processes:
        process.kill()
        process.wait()


async def test_a_shared_link_leads_to_the_page_and_the_race_can_be_won(behind_proxy, visit):
    front = await behind_proxy()
    client = await visit(front.url)
    sockets = await client.half_a_race()
    shared = (await client.get("/api/session"))["share_url"]
    assert shared == (f"{front.url}/" if front.path else None)

    link = f"/r/{sockets[0].code}"
    page = await client.get(link)
    base = urljoin(front.url + link, re.search(r'<base href="(.*?)"', page)[1])
    script = urljoin(base, re.search(r'<script .*src="(.*?)"', page)[1])
    assert re.fullmatch(rf"{front.url}/static/\w+/loader.js", script)
    assert "import" in await client.get(script.removeprefix(front.url))
    await client.finish(sockets)


async def test_the_cookie_is_secure_and_works_only_from_our_own_pages(behind_proxy, visit):
    front = await behind_proxy()
    client = await visit(front.url)
    for headers in ({}, {"Origin": front.origin}):
        answer = await client.request("POST", "/api/session", {"name": "North"}, headers=headers)
        cookie = SimpleCookie(answer.headers["Set-Cookie"])["samedeal"]
        assert (cookie["secure"], cookie["path"]) == (True, f"{front.path}/")

    ours = {"Cookie": f"samedeal={cookie.value}", "Origin": front.origin}
    code = (await client.post("/api/races", {"game": "athena"}, headers=ours))["code"]
    assert (await client.connect(code, headers=ours)).snapshot["you"] == answer.body["id"]
    theirs = ours | {"Origin": "https://example.com", "X-Forwarded-Host": "example.com"}
    refused = await client.request("POST", "/api/races", {"game": "athena"}, headers=theirs)
    assert refused.error == (403, "bad_origin")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.connect(code, headers=theirs)


async def test_heartbeats_keep_an_idle_lobby_open_past_the_read_timeout(behind_proxy, visit):
    client = await visit((await behind_proxy(heartbeat=HEARTBEAT)).url)
    host = await client.guest()
    socket = await client.connect(await client.new_race(host), host, autoping=False)
    pings = 0
    while pings * HEARTBEAT <= NGINX_READ_SECONDS:
        async with waiting(lambda: f"a heartbeat, after {socket.received}"):
            frame = await socket.frames.receive()
        assert frame.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.PING)
        if frame.type is aiohttp.WSMsgType.PING:
            await socket.frames.pong(frame.data)
            pings += 1


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
async def test_limits_count_each_players_own_address(behind_proxy, visit):
    front = await behind_proxy(rate_limits=True, frozen=True)
    greedy, other = [await visit(front.url, source=f"127.0.0.{n}") for n in (2, 3)]
    await greedy.use_up_sign_ins()
    assert not await other.is_limited()


@pytest.mark.parametrize("file", ["Caddyfile", "subpath.Caddyfile"])
async def test_caddy_passes_over_a_node_while_it_is_paused(serve, visit, tmp_path, file):
    nodes = [await serve(f"sqlite:///{tmp_path}/{name}.db") for name in ("first", "second")]
    port, upstreams = free_port(), " ".join(f"127.0.0.1:{node.settings.port}" for node in nodes)
    caddy = start_caddy(file, tmp_path, port, upstreams)
    try:
        client = await visit(f"https://example.org:{port}{PROXIES[file][1]}")

        async def all_succeed():
            requests = (client.request("GET", "/readyz") for _ in range(24))
            return {answer.status for answer in await asyncio.gather(*requests)} == {200}

        for paused, other in (nodes, reversed(nodes)):
            paused.journal.pause("the test", "it is this node's turn")
            other.journal.resume("the test")
            await eventually(all_succeed)
    finally:
        caddy.kill()
        caddy.wait()
