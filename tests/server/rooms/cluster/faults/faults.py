"""What goes wrong. Each fault ends by putting right what it broke."""

import asyncio
import random
import signal
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass

from tests.server.rooms.cluster.faults.bots import Bots
from tests.server.rooms.cluster.faults.rig import Node, Rig


@dataclass
class Blow:
    """One fault's victim and dice."""

    rig: Rig
    bots: Bots
    node: Node
    chance: random.Random
    struck_at: float | None = None
    """Set by a fault whose recovery is timed, along with the races that the node owned."""
    codes: frozenset[str] = frozenset()

    async def start_timing(self):
        owned = "SELECT code FROM races WHERE node_id = %s AND status = 'started'"
        self.codes = frozenset(row.code for row in await self.rig.sql(owned, self.node.id))
        self.struck_at = time.monotonic()

    async def aim_at_busiest(self):
        """A node that has been retired owns little, so victims picked by chance are often idle."""
        in_play = "SELECT node_id FROM races JOIN seats ON race_id = id WHERE status = 'started'"
        seats = Counter(row.node_id for row in await self.rig.sql(in_play))
        self.node = max(self.rig.nodes, key=lambda node: seats[node.id])

    async def everyone_plays(self):
        """Until each game in play has had an action acknowledged."""
        since = time.monotonic()
        while not all(game.is_left or game.has_played_since(since) for game in self.bots.games):
            await asyncio.sleep(0.1)

    async def is_retired(self):
        while await self.rig.sql("SELECT 1 FROM nodes WHERE id = %s", self.node.id):
            await asyncio.sleep(0.3)

    async def linger(self, shortest, longest):
        await asyncio.sleep(self.chance.uniform(shortest, longest))

    @asynccontextmanager
    async def in_commit(self):
        """Makes the victim the first node to commit an action, and holds it there."""
        stored, caught = self.chance.random() < 0.5, asyncio.Queue()

        async def catch(node):
            async with node.to_database.in_commit(stored=stored):
                caught.put_nowait(node)
                await asyncio.Event().wait()

        traps = {id(node): asyncio.create_task(catch(node)) for node in self.rig.nodes}
        try:
            self.node = await caught.get()
            for key, trap in traps.items():
                if key != id(self.node):
                    trap.cancel()
            yield
        finally:
            for trap in traps.values():
                trap.cancel()

    @asynccontextmanager
    async def frozen(self):
        self.node.server.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.node.server.process.send_signal(signal.SIGCONT)


async def kill(blow):
    await blow.aim_at_busiest()
    await blow.start_timing()
    await blow.node.server.kill()
    await blow.node.start()


async def kill_in_commit(blow):
    async with blow.in_commit():
        await blow.start_timing()
        await blow.node.server.kill()
    await blow.node.start()


async def sigterm(blow):
    await blow.aim_at_busiest()
    await blow.start_timing()
    status = await blow.node.server.terminate()
    assert status == 0, f"a node that was told to stop ended with {status}"
    await blow.everyone_plays()
    await blow.node.start()


async def freeze_past_lease(blow):
    """Long enough for its races to go on elsewhere, while it still has some of their players."""
    await blow.aim_at_busiest()
    async with blow.frozen():
        await blow.is_retired()
        await blow.linger(2, 4)


async def freeze_in_commit(blow):
    async with blow.in_commit(), blow.frozen():
        await blow.is_retired()
        await blow.linger(0, 3)


async def freeze_briefly(blow):
    """For about as long as the others wait for a heartbeat."""
    async with blow.frozen():
        await blow.linger(2, 4)


async def cut_database(blow):
    await _cut(blow, blow.node.to_database)


async def cut_redis(blow):
    await _cut(blow, blow.node.to_redis)


async def cut_in_commit(blow):
    async with blow.in_commit():
        await blow.linger(0, 1)


async def flush_redis(blow):
    await asyncio.to_thread(blow.rig.redis.execute, "FLUSHALL")
    await asyncio.to_thread(blow.rig.redis.execute, "CLIENT", "KILL", "TYPE", "pubsub")


async def restart_redis(blow):
    blow.rig.redis.stop()
    await blow.linger(0, 6)
    await asyncio.to_thread(blow.rig.redis.start)


async def restart_postgresql(blow):
    await asyncio.to_thread(blow.rig.postgresql.stop, "fast")
    await blow.linger(0, 6)
    await asyncio.to_thread(blow.rig.postgresql.start)


async def crash_postgresql_in_commit(blow):
    async with blow.in_commit():
        await asyncio.to_thread(blow.rig.postgresql.stop, "immediate")
    await asyncio.to_thread(blow.rig.postgresql.start)


async def _cut(blow, cable):
    """For a moment, or else until all play has gone on without the node."""
    cut, is_brief = blow.chance.choice((cable.reset, cable.silence)), blow.chance.random() < 0.4
    if not is_brief:
        await blow.start_timing()
    cut()
    if is_brief:
        await blow.linger(0.1, 4)
    else:
        await blow.is_retired()
        await blow.everyone_plays()
    cable.mend()


FAULTS = (
    kill,
    kill_in_commit,
    sigterm,
    freeze_past_lease,
    freeze_in_commit,
    freeze_briefly,
    cut_database,
    cut_redis,
    cut_in_commit,
    flush_redis,
    restart_redis,
    restart_postgresql,
    crash_postgresql_in_commit,
)


def schedule(count, chance, kinds=FAULTS):
    """Every kind once in a shuffled order, then every kind again, and so on."""
    rounds = range(count // len(kinds) + 1)
    return [fault for _ in rounds for fault in chance.sample(kinds, len(kinds))][:count]
