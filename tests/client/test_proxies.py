import asyncio
import os
import socket
from contextlib import suppress

import pytest

from samedeal_client import Client, Deal, Draw, Unreachable
from samedeal_client.proxies import proxy_for

pytestmark = pytest.mark.usefixtures("bounded_waits")

SERVER = "http://cards.test:8080"


@pytest.fixture(autouse=True)
def _no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def socks(server):
    """The port of a SOCKS5 proxy that takes `SERVER` to the test's own server."""

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\0")
        wanted = await reader.readexactly((await reader.readexactly(5))[4] + 2)
        is_known = wanted == b"cards.test" + (8080).to_bytes(2)
        writer.write((b"\5\0" if is_known else b"\5\4") + b"\0\1" + bytes(6))
        if is_known:
            answers, upstream = await asyncio.open_connection("127.0.0.1", server.settings.port)
            await asyncio.gather(pump(reader, upstream), pump(answers, writer))
        writer.close()

    proxy = await asyncio.start_server(serve, "127.0.0.1", 0)
    yield proxy.sockets[0].getsockname()[1]
    proxy.close()


@pytest.mark.parametrize(
    ("setting", "scheme"),
    [("ALL_PROXY", "socks"), ("http_proxy", "socks5h"), ("socks_proxy", "http")],
)
async def test_requests_and_play_go_through_a_socks_proxy(socks, monkeypatch, setting, scheme):
    monkeypatch.setenv(setting, f"{scheme}://127.0.0.1:{socks}/")
    client = Client(SERVER)
    await client.sign_up("North")
    race = await client.create_race("athena", seats=1, deal=Deal(number=1))
    async with client.connect(race.code) as seat:
        seat.ready()
        await seat.until(lambda: seat.playing)
        await seat.play(Draw())
        assert seat.seq == 1


async def test_a_proxy_that_fails_is_named_without_its_password(socks, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for port in socks, deaf.getsockname()[1]:
            monkeypatch.setenv("all_proxy", f"socks5h://me:secret@127.0.0.1:{port}")
            client = Client("https://other.test")
            for attempt in client.games(), client.find_match("athena"):
                with pytest.raises(
                    Unreachable, match=f"proxy 127.0.0.1:{port} .*no_proxy"
                ) as error:
                    await attempt
                assert "secret" not in str(error.value)


@pytest.mark.parametrize("proxy", ["ftp://me:secret@a.test", "socks5://me:secret@:1", "a:secret"])
def test_a_malformed_proxy_is_refused_without_being_repeated(monkeypatch, proxy):
    monkeypatch.setenv("all_proxy", proxy)
    with pytest.raises(Unreachable, match=r"^all_proxy must be a URL such as [^@]*PORT$"):
        proxy_for(SERVER)


def test_loopback_and_no_proxy_go_direct(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://proxy.test")
    monkeypatch.setenv("no_proxy", "lan.test")
    assert proxy_for(SERVER) == "socks5://proxy.test:1080"
    for server in "127.0.0.1:8080", "localhost", "[::1]:8080", "lan.test:8080":
        assert proxy_for(f"http://{server}") is None
