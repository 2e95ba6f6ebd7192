"""Running every command on a database that it should refuse."""

from contextlib import closing

import pytest

from samedeal_server.storage.database import Database, StorageError
from samedeal_server.storage.schema import migrate
from tests.operating.contents import command
from tests.support.server import LiveServer
from tests.upgrade.stored import FOLDER

BACKUP = FOLDER / "backup.sqlite"
_COMMANDS = {
    "restore": lambda url: ("restore", BACKUP, "--replace", "--database", url),
    "copy to": lambda url: ("copy", f"sqlite:///{BACKUP}", url, "--replace"),
    "ban": lambda url: ("player", "ban", "North", "--database", url),
    "held": lambda url: ("result", "held", "--database", url),
    "backup": lambda url: ("backup", "-", "--database", url),
}
BUILDERS = ("serve", "restore", "copy to")
WRITERS = (*BUILDERS, "ban")
EVERY_COMMAND = (*WRITERS, "held", "backup")


def migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


async def refusal(name, url, **settings):
    """Returns the one line with which this command refuses the database."""
    if name == "serve":
        server = LiveServer(url, **settings)
        with pytest.raises(StorageError) as refused:
            await server.open()
        (line,) = str(refused.value).splitlines()
    else:
        (line,) = (await command(*_COMMANDS[name](url), status=1)).stderr.splitlines()
    return line


async def assert_refused(url, *phrases, by=EVERY_COMMAND):
    for name in by:
        line = await refusal(name, url)
        assert all(phrase in line for phrase in phrases), (name, line)
