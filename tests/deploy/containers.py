"""Looking into a running container."""

import asyncio

from tests.deploy.remote_client import START_SECONDS
from tests.support.programs import run
from tests.support.wire import waiting


async def first_backup(container):
    """Waits for an automatic backup, which must be the only one, and returns its name."""
    async with waiting(lambda: f"a backup in {container}", START_SECONDS):
        while not (names := run("podman", "exec", container, "ls", "/backups").decode().split()):
            await asyncio.sleep(1)
    (name,) = names
    return name
