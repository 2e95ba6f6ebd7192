"""Nodes, PostgreSQL and Redis as processes on loopback, with a cable on every link."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
import psycopg
from psycopg.rows import namedtuple_row

from tests.server.rooms.cluster.faults.network import Cable, DatabaseCable
from tests.support.process import SCRIPTS, ServerProcess
from tests.support.storage.postgresql import PostgreSQL, find_programs, free_port
from tests.support.storage.redis import Redis
from tests.support.wire import waiting

PATIENCE = 120
"""Seconds for anything to happen that must."""


@dataclass
class Node:
    server: ServerProcess
    to_database: DatabaseCable
    to_redis: Cable

    @property
    def id(self):
        """It has a new one each time that it joins."""
        return re.findall(r"joined the cluster as node (\w+)", self.server.output)[-1]

    async def start(self):
        self.server.url = f"http://127.0.0.1:{self.server.settings['port']}"
        with suppress(TimeoutError):  # a busy machine needs more patience than it has
            await self.server.open()
        await self.until_ready()

    async def until_ready(self):
        while True:
            assert self.server.process.returncode is None, f"a node ended:\n{self.server.output}"
            with suppress(OSError, aiohttp.ClientError):
                if (await self.server.request("GET", "/readyz")).status == 200:
                    return
            await asyncio.sleep(0.1)


@dataclass
class Rig:
    postgresql: PostgreSQL
    redis: Redis
    database_url: str
    nodes: list[Node]
    url: str
    """The balancer's."""

    async def sql(self, statement, *values):
        """Waits for PostgreSQL if it is away."""
        while True:
            try:
                return await asyncio.to_thread(self._query, statement, values)
            except psycopg.OperationalError:
                await asyncio.sleep(0.2)

    def _query(self, statement, values):
        with psycopg.connect(self.database_url, row_factory=namedtuple_row) as connection:
            return connection.execute(statement, values).fetchall()


@asynccontextmanager
async def open_rig(node_count):
    """The nodes start at the same moment, on an empty database."""
    async with AsyncExitStack() as stack:
        postgresql = PostgreSQL(find_programs(), fsync=True)
        stack.callback(postgresql.discard)
        redis = Redis()
        stack.callback(redis.stop)
        database_url, nodes = postgresql.new_database(), []
        for _ in range(node_count):
            to_database = await stack.enter_async_context(DatabaseCable(postgresql.port))
            to_redis = await stack.enter_async_context(Cable(redis.port))
            server = ServerProcess(
                database_url.replace(f":{postgresql.port}/", f":{to_database.port}/"),
                scripts=SCRIPTS,
                redis=f"redis://127.0.0.1:{to_redis.port}",
                port=free_port(),
                countdown=1,
            )
            stack.push_async_callback(server.discard)
            nodes.append(Node(server, to_database, to_redis))
        async with waiting(lambda: f"the nodes: {[n.server.output for n in nodes]}", PATIENCE):
            await asyncio.gather(*(node.start() for node in nodes))
        ports = [int(node.server.settings["port"]) for node in nodes]
        balancer = await stack.enter_async_context(Cable(*ports))
        yield Rig(postgresql, redis, database_url, nodes, f"http://127.0.0.1:{balancer.port}")
