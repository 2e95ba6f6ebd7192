"""Filling every table by playing, and reading every table back."""

import asyncio
from contextlib import closing

from click.testing import CliRunner
from sqlalchemy import select, text

from samedeal_server.cli.main import main
from samedeal_server.db.database import Database
from samedeal_server.db.tables import metadata
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")
PLAYED = 5


async def play_a_little(server):
    """A won daily, a transfer code and a race in progress, whose sockets it returns."""
    guest = await server.guest("Brisk Otter ♠")
    await server.post("/api/me/transfer", by=guest)
    code = (await server.post("/api/daily/freecell", by=guest))["code"]
    (attempt,) = await server.start(code, guest)
    await attempt.play(await server.winning_line(code))
    await attempt.finished()
    sockets = await server.running_race(deal=DEAL)
    await sockets[0].play(LINE[:PLAYED])
    return sockets


async def finish(server, sockets):
    """The race of `play_a_little`, on another server."""
    first, second = [await server.connect(socket.code, socket.guest) for socket in sockets]
    assert (first.seq, first.board) == (PLAYED, sockets[0].board)
    await first.play(LINE[PLAYED:])
    await second.send({"type": "resign"})
    assert (await first.finished())["standings"][0]["state"] == "won"


def every_table(url):
    with closing(Database(url)) as database, database.transaction(writes=False) as connection:
        return {
            name: connection.execute(select(table)).all() for name, table in metadata.tables.items()
        } | {"revision": connection.execute(text("SELECT * FROM alembic_version")).all()}


def contents(url):
    return {name: sorted(map(repr, rows)) for name, rows in every_table(url).items()}


def execute(url, statement):
    with closing(Database(url)) as database, database.transaction(writes=True) as connection:
        connection.execute(text(statement))


async def command(*arguments, status=0, **options):
    """`samedeal-server`, in a thread, so that a server in this process goes on meanwhile."""
    result = await asyncio.to_thread(
        CliRunner().invoke, main, list(map(str, arguments)), catch_exceptions=False, **options
    )
    assert result.exit_code == status, result.stderr
    return result
