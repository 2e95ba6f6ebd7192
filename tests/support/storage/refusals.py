"""Running every command on a database that it should refuse."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from samedeal_server.db.database import StorageError
from tests.support.server import LiveServer
from tests.support.storage.contents import command
from tests.upgrade.stored import FOLDER, old_sqlite

BACKUP = FOLDER / "backup.sqlite"
BUILDERS = ("serve", "restore", "copy to")
WRITERS = (*BUILDERS, "ban")
EVERY_COMMAND = (*WRITERS, "held", "backup")


async def refusal(name, url, **settings):
    """Returns the one line with which this command refuses the database."""
    if name == "serve":
        server = LiveServer(url, **settings)
        with pytest.raises(StorageError) as refused:
            await server.open()
        (line,) = str(refused.value).splitlines()
    else:
        with TemporaryDirectory() as folder:
            arguments = {
                "restore": ("restore", BACKUP, "--replace", "--database"),
                "copy to": ("copy", "--replace", old_sqlite(Path(folder, "source.db"))),
                "ban": ("player", "ban", "North", "--database"),
                "held": ("result", "held", "--database"),
                "backup": ("backup", "-", "--database"),
            }[name]
            (line,) = (await command(*arguments, url, status=1)).stderr.splitlines()
    return line


async def assert_refused(url, *phrases, by=EVERY_COMMAND):
    for name in by:
        line = await refusal(name, url)
        assert all(phrase in line for phrase in phrases), (name, line)
