"""The compose file as it stands, under Podman, with only the images exchanged."""

import asyncio
import json
import secrets
import shutil
import subprocess

import pytest

from tests.deploy.containers import first_backup
from tests.deploy.remote_client import START_SECONDS
from tests.support.process import SCRIPTS, environment
from tests.support.programs import CHECKOUT, run
from tests.support.wire import waiting

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

# Addresses in the test's own network. Caddy signs for a .localhost name by itself.
MACHINE, GREEDY, OTHER = "192.0.2.1", "192.0.2.2", "192.0.2.3"
DOMAIN = "club.localhost"
NODES = ("server", "server2", "server3")


@pytest.fixture(scope="session")
def images(build, image):
    stand_ins = CHECKOUT / "tests" / "deploy" / "stand-ins"
    return {
        **dict.fromkeys(NODES, image),
        "redis": build("redis", "--target=redis", stand_ins),
        "database": build("postgres", "--target=postgres", stand_ins),
        "caddy": build("caddy", "--target=caddy", stand_ins),
    }


class Project:
    def __init__(self, folder):
        self.folder, self.name = folder, f"samedeal-test-{secrets.token_hex(4)}"

    def compose(self, *arguments, **options):
        command = (SCRIPTS / "podman-compose", "--in-pod=false", "-p", self.name, *arguments)
        return run(*command, cwd=self.folder, env=environment(), **options)

    def container(self, service):
        return f"{self.name}_{service}_1"

    async def until_healthy(self, service):
        check = ("podman", "healthcheck", "run", self.container(service))
        async with waiting(lambda: f"the container of {service} to be healthy", START_SECONDS):
            while subprocess.run(check, capture_output=True).returncode:
                await asyncio.sleep(1)

    async def restore(self, client, *file, **options):
        self.compose("stop", "server")
        restore = ("restore", "--replace", *file)
        self.compose("run", "--rm", "--no-deps", "-T", "server", *restore, **options)
        self.compose("start", "server")
        await client.wait_until_ready()

    def published(self, service):
        return run("podman", "port", self.container(service)).decode().splitlines()


@pytest.fixture
def project(images, own_network, tmp_path):
    shutil.copy(CHECKOUT / "docker-compose.yml", tmp_path)
    shutil.copytree(CHECKOUT / "deploy", tmp_path / "deploy")
    services = {service: {"image": image} for service, image in images.items()}
    (tmp_path / "docker-compose.override.yml").write_text(json.dumps({"services": services}))
    for address in (MACHINE, GREEDY, OTHER):
        run("ip", "address", "add", address, "dev", "lo")
    project = Project(tmp_path)
    yield project
    project.compose("--profile=cluster", "down", "--volumes", "--timeout=0")


async def test_a_race_survives_an_upgrade_and_the_site_the_loss_of_its_data(project, visit):
    project.compose("up", "--detach", "--no-build")
    client = await visit(f"http://{MACHINE}:8080", source=OTHER)
    for service in ("server", "database"):
        run("podman", "healthcheck", "run", project.container(service))
    assert project.published("database") == []
    north = await client.guest("North")
    automatic = await first_backup(project.container("server"))
    sockets = await client.half_a_race()
    backup = project.compose("exec", "-T", "server", "samedeal-server", "backup", "-")
    run("podman", "cp", f"{project.container('server')}:/backups", project.folder)
    assert (project.folder / "backups" / automatic).stat().st_mode & 0o777 == 0o600

    project.compose("down")
    project.compose("up", "--detach", "--no-build")
    await client.wait_until_ready()
    await client.finish(sockets)

    project.compose("down")
    run("podman", "volume", "rm", f"{project.name}_database", f"{project.name}_server")
    project.compose("up", "--detach", "--no-build")
    await client.wait_until_ready()
    assert (await client.request("GET", f"/api/players/{north.id}")).status == 404
    await project.restore(client)
    assert (await client.get("/api/session", by=north))["player"]["name"] == "North"

    await project.restore(client, "-", input=backup)
    await client.finish(sockets)


async def test_a_domain_is_all_that_https_needs_and_limits_stay_per_player(project, visit):
    (project.folder / ".env").write_text(f"DOMAIN={DOMAIN}\nSAMEDEAL_COUNTDOWN=0\n")
    project.compose("--profile=https", "up", "--detach", "--no-build")
    greedy, other = [
        await visit(f"https://{DOMAIN}", source=source, server=MACHINE)
        for source in (GREEDY, OTHER)
    ]
    run("podman", "healthcheck", "run", project.container("caddy"))
    assert project.published("server") == ["8080/tcp -> 127.0.0.1:8080"]
    signed_in = await other.request("POST", "/api/session", {"name": "North"})
    assert "Secure" in signed_in.headers["Set-Cookie"]
    await other.finish(await other.half_a_race())

    await greedy.use_up_sign_ins()
    assert [await other.is_limited() for _ in range(5)] == [False] * 5
    # Nor is a forged address believed on the published port, which arrives from the gateway.
    await (await visit("http://127.0.0.1:8080")).use_up_sign_ins()


@pytest.fixture
async def cluster(project):
    (project.folder / ".env").write_text(
        f"DOMAIN={DOMAIN}\nSAMEDEAL_REDIS=unix:///run/redis/redis.sock\nSAMEDEAL_COUNTDOWN=0\n"
    )
    project.compose("--profile=cluster", "up", "--detach", "--no-build")
    for service in (*NODES, "redis"):
        await project.until_healthy(service)
    # Debian's netavark lets the bridge borrow a container's MAC address. When that container
    # stops, the others lose their gateway and their DNS for up to a minute.
    (bridge,) = json.loads(run("ip", "-json", "link", "show", "type", "bridge"))
    run("ip", "link", "set", bridge["ifname"], "address", bridge["address"])
    return project


async def test_a_cluster_is_one_site_behind_caddy(cluster, visit):
    greedy, other = [
        await visit(f"https://{DOMAIN}", source=source, server=MACHINE)
        for source in (GREEDY, OTHER)
    ]
    assert [cluster.published(service) for service in ("redis", *NODES[1:])] == [[]] * 3
    await greedy.use_up_sign_ins()  # sooner than if each node allowed the whole burst
    assert [await other.is_limited() for _ in range(10)] == [False] * 10
    await other.finish(await other.half_a_race())
    assert len({await first_backup(cluster.container(node)) for node in NODES}) == 1


async def test_a_cluster_behind_caddy_can_spare_any_node(cluster, visit):
    client = await visit(f"https://{DOMAIN}", source=OTHER, server=MACHINE)
    sockets = await client.half_a_race()
    for node in NODES:
        run("podman", "stop", cluster.container(node))
        for _ in range(10):  # Caddy picks at random, so some of these try the stopped node first
            assert (await client.race(sockets[0].code))["status"] == "running"
        run("podman", "start", cluster.container(node))
        await cluster.until_healthy(node)
    await client.finish(sockets)
