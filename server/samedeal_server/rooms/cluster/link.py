"""Connects a node to the others, over Redis publish and subscribe.

Redis loses messages only when a connection breaks, and one end always notices that. A node then
comes back as a new *peer*, with a channel of its own, and the old peer falls silent. So between two
peers, messages arrive in order and without gaps until one is lost. Then all that they shared is
dropped: clients reconnect, and get a snapshot. A peer that was only slow is told that it has been
dropped, and starts again too. Redis stores nothing.
"""

import asyncio
import secrets
import time
from typing import Final, NoReturn, Protocol

import msgspec
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from samedeal_server.common.failures import Failures
from samedeal_server.common.urls import escape_password
from samedeal_server.rooms.cluster.messages import (
    ClusterMessage,
    Dropped,
    Envelope,
    Goodbye,
    Hello,
    Publish,
    Send,
)

EVERYONE: Final = "everyone"
_CHANNEL: Final = "samedeal:3:{}"  # The number changes with the messages' format.
_HEARTBEAT_SECONDS: Final = 0.5
_SILENT_SECONDS: Final = 3.0
_RETRY_SECONDS: Final = 0.25

_encode: Final = msgspec.msgpack.Encoder().encode
_decode: Final = msgspec.msgpack.Decoder(Envelope).decode


class Listener(Protocol):
    def link_up(self) -> None: ...

    def link_down(self, why: str) -> None: ...

    def receive(self, peer: str, message: ClusterMessage) -> None: ...

    def peer_lost(self, peer: str) -> None: ...


class Link:
    def __init__(self, url: str, node_id: str, failures: Failures) -> None:
        self._failures = failures
        self._url, self._node_id = escape_password(url), node_id
        self._peer_of_node: dict[str, str] = {}
        self._heard_at: dict[str, float] = {}
        self._outbox: dict[str, list[ClusterMessage]] = {}
        self._has_output, self._is_sent = asyncio.Event(), asyncio.Event()

    def peer_of(self, node_id: str) -> str | None:
        return self._peer_of_node.get(node_id)

    def send(self, peer: str, message: ClusterMessage) -> None:
        """Queues a message for a peer, or drops it if that peer is lost."""
        if peer in self._heard_at or (peer == EVERYONE and self._heard_at):
            self._outbox.setdefault(peer, []).append(message)
            self._has_output.set()
            self._is_sent.clear()

    def send_frame(self, peer: str, session: int, frame: bytes) -> None:
        """Queues a frame. A broadcast crosses Redis once for each node, not for each socket."""
        match self._outbox.get(peer):
            case [*_, Send() as last] if last.frame is frame:
                last.sessions.append(session)
            case _:
                self.send(peer, Send([session], frame))

    def publish(self, topic: str, encoded: bytes) -> None:
        self.send(EVERYONE, Publish(topic, encoded))

    async def say_goodbye(self) -> None:
        if self._heard_at:
            self.send(EVERYONE, Goodbye())
            await self._is_sent.wait()

    async def run(self, listener: Listener) -> NoReturn:
        while True:
            try:
                await self._run_as_peer(listener)
            except* (RedisError, OSError, msgspec.DecodeError) as failures:
                # A Redis that lacks HELLO or AUTH repeats their arguments, and so the password.
                why = str(failures.exceptions[0]).partition(", with args")[0]
                listener.link_down(f"cannot use Redis: {why}")
            except* Exception:
                # The nodes may now disagree, which coming back as a new peer puts right.
                self._failures.report("task", "Link.run")
                listener.link_down("a message from another node could not be handled")
            self._outbox.clear()
            self._is_sent.set()
            for peer in list(self._heard_at):
                self._lose(peer, listener)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _run_as_peer(self, listener: Listener) -> None:
        own = secrets.token_hex(8)
        # A retry inside the library would hide a gap.
        redis = Redis.from_url(self._url, retry=Retry(NoBackoff(), 0), socket_timeout=None)
        async with redis, redis.pubsub() as pubsub, asyncio.TaskGroup() as group:
            self._heard_at[own] = time.monotonic()
            group.create_task(self._heartbeat(own, listener))
            await pubsub.subscribe(_CHANNEL.format(own), _CHANNEL.format(EVERYONE))
            group.create_task(self._write(redis, own))
            await self._read(pubsub, own, listener)

    async def _heartbeat(self, own: str, listener: Listener) -> NoReturn:
        while True:
            self.send(EVERYONE, Hello())
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            cutoff = time.monotonic() - _SILENT_SECONDS
            if self._heard_at[own] < cutoff:
                raise TimeoutError("it is not answering")
            for peer in [peer for peer, at in self._heard_at.items() if at < cutoff]:
                self.send(peer, Dropped())
                self._lose(peer, listener)

    async def _write(self, redis: Redis, own: str) -> NoReturn:
        while True:
            await self._has_output.wait()
            self._has_output.clear()
            outbox, self._outbox = self._outbox, {}
            pipeline = redis.pipeline(transaction=False)
            for peer, messages in outbox.items():
                pipeline.publish(
                    _CHANNEL.format(peer), _encode(Envelope(self._node_id, own, messages))
                )
            await pipeline.execute()
            if not self._outbox:
                self._is_sent.set()

    async def _read(self, pubsub: PubSub, own: str, listener: Listener) -> None:
        async for received in pubsub.listen():
            if received["type"] != "message":
                continue
            envelope = _decode(received["data"])
            peer, known = envelope.peer, self._peer_of_node.get(envelope.node)
            if envelope.node == self._node_id and peer != own:
                continue
            if known and known != peer:
                self._lose(known, listener)
            self._peer_of_node[envelope.node], self._heard_at[peer] = peer, time.monotonic()
            if known != peer:
                self.send(EVERYONE, Hello())  # A new peer then learns of all others at once.
                if peer == own:
                    listener.link_up()
            if peer == own:
                continue
            for message in envelope.messages:
                if isinstance(message, Dropped):
                    raise ConnectionError("another node has not heard from this one in time")
                if isinstance(message, Goodbye):
                    self._lose(peer, listener)
                    break
                listener.receive(peer, message)

    def _lose(self, peer: str, listener: Listener) -> None:
        del self._heard_at[peer]
        self._peer_of_node = {n: p for n, p in self._peer_of_node.items() if p != peer}
        listener.peer_lost(peer)
