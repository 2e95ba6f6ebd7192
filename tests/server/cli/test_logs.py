import asyncio
import json
import logging
from contextlib import suppress

import pytest

from tests.support.raw_socket import HANDSHAKE, head
from tests.support.storage.contents import DEAL, LINE, every_table
from tests.support.wire import waiting

pytestmark = pytest.mark.databases("sqlite")

MALFORMED = [
    b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03\r\n\r\n",
    b"GET / HTTP/9.9.9\r\n\r\n",
    b"GET /%s HTTP/1.1\r\nHost: a\r\n\r\n" % (b"a" * 9000),
    b"GET / HTTP/1.1\r\n\r\n",
    b"GET http://a:b/ HTTP/1.1\r\nHost: a\r\n\r\n",
    b"GET http://[/ HTTP/1.1\r\nHost: a\r\n\r\n",
    b"GET /api/session HTTP/1.1\r\nHost: [a:b\r\n\r\n",
    b'GET /api/session HTTP/1.1\r\nHost: \xff\r\nCookie: samedeal=\xff; ;="\r\n\r\n',
    b"GET /api/\xff%ff%00 HTTP/1.1\r\nHost: a\r\n\r\n",
    b"GET /api/races/\xff HTTP/1.1\r\nHost: a\r\n\r\n",
    b"GET /api/races/%00 HTTP/1.1\r\nHost: a\r\n\r\n",
    b"GET /api/session HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer \x00\r\n\r\n",
    b"POST /api/players HTTP/1.1\r\nHost: a\r\nOrigin: http://\xff\r\n\r\n",
    b"POST /api/players HTTP/1.1\r\nHost: a\r\nContent-Length: many\r\n\r\n",
    b"POST /api/players HTTP/1.1\r\nHost: a\r\nExpect: \xff\r\n\r\n",
    b"POST /api/players HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    b"POST /api/players HTTP/1.1\r\nHost:a\r\nContent-Encoding:gzip\r\nContent-Length:2\r\n\r\n{}",
    b"POST /nowhere HTTP/1.1\r\nHost: a\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\n{}",
    b"OPTIONS * HTTP/1.1\r\nHost: a\r\n\r\n",
]


@pytest.mark.parametrize("sent", MALFORMED, ids=range(len(MALFORMED)))
async def test_malformed_http_logs_nothing(server, caplog, sent):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.settings.port)
    writer.write(sent)
    with suppress(ConnectionError):
        async with waiting(lambda: "an answer or the end of the connection"):
            await reader.readline()
    writer.close()
    await server.get("/healthz")
    assert [r.getMessage() for r in caplog.records if r.levelno >= logging.WARNING] == []


async def test_no_part_of_a_request_is_logged_at_any_level(launch):
    server = await launch(log_level="debug")
    path = f"/ws/{await server.new_race(await server.guest())}"
    names = [*HANDSHAKE, "Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions", "Authorization"]
    names += ["Cookie", "Host", "Origin", "Referer", "Expect", "X-Forwarded-For", "Forwarded"]
    names += ["Content-Length", "Content-Encoding", "Transfer-Encoding", "SECRET SECRET"]
    values = ["SECRET", "a,SECRET=\udcff; [SECRET]=1", "SECRET\0"]
    requests = [head(path, HANDSHAKE | {name: value}) for name in names for value in values]
    targets = ["/SECRET\0", "/api/x?token=SECRET", "http://a:SECRET/", "http://[SECRET/", "SECRET"]
    requests += [head(target) for target in targets]
    requests += [head("/", method="SECRET"), head("a:SECRET", method="CONNECT")]
    for request in requests:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.settings["port"])
        writer.write(request)
        with suppress(ConnectionError):
            async with waiting(lambda: "an answer or the end of the connection"):
                await reader.readline()
        writer.close()
    await server.terminate()
    assert "SECRET" not in server.output


async def test_every_line_of_a_json_log_is_json_and_holds_no_secret(launch, database_url):
    server = await launch(log_format="JSON", log_level="debug")
    socket, _ = await server.running_race(deal=DEAL)
    await socket.play(LINE[:3])
    reader, writer = await asyncio.open_connection("127.0.0.1", server.settings["port"])
    writer.write(f"GET / HTTP/1.1\r\nAuthorization: Bearer {socket.guest.token}\0\r\n\r\n".encode())
    assert b"400" in await reader.readline()
    writer.close()
    assert await server.terminate() == 0

    lines = [json.loads(line) for line in server.output.splitlines()]
    assert [line["message"].split()[0] for line in lines] == ["Samedeal", "Only", "stopping;"]
    assert lines[0].keys() == {"time", "level", "logger", "message"}
    seeds = [deal.seed for deal in every_table(database_url)["deals"]]
    assert not any(secret in server.output for secret in (socket.guest.token, *seeds))
