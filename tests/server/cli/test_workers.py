"""`serve --workers N`."""

import signal
import socket
import sys
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from samedeal_server.cli.workers import supervise
from samedeal_server.settings import BadSetting, Settings
from tests.support.lines import winning_line
from tests.support.process import run_command
from tests.support.storage.postgresql import free_port
from tests.support.wire import eventually

pytestmark = [
    pytest.mark.databases("postgresql"),
    pytest.mark.skipif(sys.platform != "linux", reason="workers are for Linux"),
]

DEAL, LINE = winning_line("freecell")


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def listens_on(process):
    return {each.laddr.port for each in process.net_connections() if each.status == "LISTEN"}


def two_free_ports():
    """The first of them."""
    while True:
        port = free_port()
        with suppress(OSError), socket.create_server(("127.0.0.1", port + 1)):
            return port


@pytest.mark.slow
async def test_workers_share_a_port_and_a_race_and_a_dead_one_is_replaced(launch, redis):
    metrics = two_free_ports()
    server = await launch(workers=2, redis=redis.url, metrics_port=metrics)
    port, workers = int(server.settings["port"]), workers_of(server)
    expected = [{port, metrics}, {port, metrics + 1}]
    assert all(ports in map(listens_on, workers) for ports in expected)
    players = await server.running_race(8, deal=DEAL)
    for player in players:
        await player.play(LINE[:5])

    workers[0].kill()
    await eventually(lambda: "replacing the worker" in server.output)
    await eventually(lambda: all(p in map(listens_on, workers_of(server)) for p in expected))

    async def is_back():
        answer = await server.request("GET", f"/api/races/{players[0].code}")
        return answer.status == 200 and answer.body

    assert [each["moves"] for each in (await eventually(is_back))["standings"]] == [5] * 8
    assert server.output.count("Samedeal is at") == 1


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGKILL"])
@pytest.mark.slow
async def test_workers_stop_in_good_order_with_their_parent(launch, redis, name):
    server = await launch(workers=2, redis=redis.url)
    workers, (player,) = workers_of(server), await server.running_race(1, deal=DEAL)
    server.process.send_signal(getattr(signal, name))
    assert await player.close_code() == 1012
    assert await server.exit_status() == (-9 if name == "SIGKILL" else 0)
    await eventually(lambda: all(map(has_ended, workers)))


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="there is no IPv6")
@pytest.mark.slow
async def test_workers_on_any_ipv6_address_answer_in_both_families(launch, redis):
    server = await launch(host="::", workers=2, redis=redis.url)
    for url in (server.url, f"http://[::1]:{server.settings['port']}"):
        server.url = url
        for _ in range(10):  # the kernel picks the worker
            await server.get("/healthz")


async def test_why_workers_cannot_start_is_said_once(redis):
    database = f"postgresql://nobody@127.0.0.1:{free_port()}/none"
    status, output = await run_command(
        "serve", "--workers", 2, port=0, database=database, redis=redis.url
    )
    assert (status, output.count("\n")) == (1, 1)
    assert "cannot use the database" in output


CLUSTER = {"workers": 2, "database": "postgresql:///unused", "redis": "redis://127.0.0.1:1"}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"redis": None}, "need SAMEDEAL_REDIS"),
        ({"database": "sqlite:///unused.db"}, "PostgreSQL"),
        ({"port": 9001, "metrics_port": 9000}, "ports 9000 to 9001"),
    ],
)
async def test_what_workers_need_is_named(wrong, message):
    with pytest.raises(BadSetting, match=message):
        await supervise(Settings(**CLUSTER | wrong), print)


async def test_where_a_port_cannot_be_shared_the_way_round_is_named(monkeypatch):
    monkeypatch.setattr("samedeal_server.cli.workers.sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(BadSetting, match="behind a proxy"):
        await supervise(Settings(**CLUSTER), print)


async def test_workers_do_not_share_a_port_with_another_sites_workers():
    with (
        socket.create_server(("127.0.0.1", 0), reuse_port=True) as other,
        pytest.raises(BadSetting, match="cannot listen"),
    ):
        await supervise(Settings(port=other.getsockname()[1], **CLUSTER), print)
