import ctypes
import os
import sys
from pathlib import Path

import pytest

from tests.deploy.remote_client import RemoteClient
from tests.support.programs import CHECKOUT, installed, missing, run

_CLONE_NEWNET = 0x40000000


@pytest.fixture
async def visit():
    """`await visit(url)` gives a `RemoteClient`, once the server is ready."""
    clients = []

    async def visit(url, **addresses):
        clients.append(RemoteClient(url, **addresses))
        await clients[-1].wait_until_ready()
        return clients[-1]

    yield visit
    for client in clients:
        await client.close_wire()


@pytest.fixture(scope="session")
def build():
    """Builds an image and returns its name. `BASE_IMAGE` is passed on, if it is set."""
    podman = installed("podman")
    if sys.platform != "linux" or os.geteuid() != 0:
        missing("the container tests need root on Linux, for a network of their own")
    base = ["--build-arg", "BASE_IMAGE"] if "BASE_IMAGE" in os.environ else []

    def build(name, *arguments):
        tag = f"localhost/samedeal-test-{name}"
        # Podman's own format has no place for a health check.
        run(podman, "build", "--format=docker", "--network=host", *base, "--tag", tag, *arguments)
        return tag

    return build


@pytest.fixture(scope="session")
def image(build):
    return build("server", CHECKOUT)


@pytest.fixture
def own_network(build):
    """Moves this thread, and so what it starts, to a network with no way out and no port taken."""
    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as usual:
        if libc.unshare(_CLONE_NEWNET) != 0:
            missing("a network namespace cannot be made here")
        try:
            run(installed("ip"), "link", "set", "lo", "up")
            yield
        finally:
            assert libc.setns(usual.fileno(), _CLONE_NEWNET) == 0
