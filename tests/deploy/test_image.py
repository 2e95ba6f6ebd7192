"""`docker run` alone, as docs/hosting/hosting.md has it."""

import asyncio
import json
import secrets

import pytest

from tests.deploy.containers import first_backup
from tests.support.features.backups import warnings
from tests.support.features.people import claimed
from tests.support.programs import run

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

URL = "http://localhost:8080"


@pytest.fixture
def name(image, own_network):
    """For the container and its volume."""
    name = f"samedeal-test-{secrets.token_hex(4)}"
    yield name
    run("podman", "rm", "--force", "--ignore", "--volumes", "--time=0", name)
    run("podman", "volume", "rm", "--force", name)


def start(name, image, *options):
    volume = f"--volume={name}:/data"
    run("podman", "run", "--detach", f"--name={name}", volume, *options, image)


async def stop(name, *sockets):
    stopping = await asyncio.create_subprocess_exec("podman", "stop", "--time=5", name)
    assert [await socket.close_code() for socket in sockets] == [1012] * len(sockets)
    await stopping.wait()
    (container,) = json.loads(run("podman", "inspect", "--type=container", name))
    assert container["State"]["ExitCode"] == 0  # 137 if it had to be killed
    run("podman", "rm", "--volumes", name)


async def test_a_race_survives_replacing_the_container(image, name, visit):
    start(name, image, "--publish=8080:8080")
    client = await visit(URL)
    assert "<title>" in await client.get("/")
    run("podman", "healthcheck", "run", name)
    assert run("podman", "exec", name, "id", "-u") == b"10001\n"
    assert b"fc-solve" in run("podman", "exec", name, "fc-solve", "--version")
    north, _ = await claimed(client, "North")
    # A host who names no volume for the backups still gets them, and is told to name one.
    await first_backup(name)
    run("podman", "exec", name, "samedeal-server", "player", "promote", "North")
    assert (await warnings(client, north)).keys() - {"pool_empty"} == {"unnamed_volume"}
    sockets = await client.half_a_race()
    await stop(name, *sockets)

    start(name, image, "--publish=8080:8080")
    await (await visit(URL)).finish(sockets)

    await first_backup(name)
    late = await (await visit(URL)).guest("South")
    run("podman", "stop", name)
    run("podman", "run", "--rm", f"--volumes-from={name}", image, "restore", "--replace")
    run("podman", "start", name)
    client = await visit(URL)
    found = [await client.request("GET", f"/api/players/{each.id}") for each in (north, late)]
    assert [answer.status for answer in found] == [200, 404]


async def test_a_backup_is_piped_out_of_one_container_and_into_another(image, name, visit):
    start(name, image, "--publish=8080:8080")
    sockets = await (await visit(URL)).half_a_race()
    backup = run("podman", "exec", name, "samedeal-server", "backup", "-")
    await (await visit(URL)).finish(sockets)
    await stop(name)

    restore = ("restore", "--replace", "-")
    run("podman", "run", "--rm", "-i", f"--volume={name}:/data", image, *restore, input=backup)
    start(name, image, "--publish=8080:8080")
    await (await visit(URL)).finish(sockets)


async def test_links_never_hold_the_containers_own_address(image, name, visit):
    start(name, image, "--publish=8080:8080")
    assert (await (await visit(URL)).get("/api/session"))["share_url"] is None
    # Rootless engines hand on a published port from the container's own loopback.
    ask = f"import urllib.request as r; print(r.urlopen('{URL}/api/session').read().decode())"
    assert json.loads(run("podman", "exec", name, "python", "-c", ask))["share_url"] is None
    assert run("podman", "logs", name).decode().splitlines() == [
        "Samedeal is at http://127.0.0.1:8080 on sqlite:////data/samedeal.db"
    ]
