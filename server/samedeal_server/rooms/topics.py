"""Publish and subscribe, for whatever is not part of a race's record.

In one process this is a dict from a topic's name to its subscribers. In a cluster each message also
goes to the other nodes over the Redis link. Nothing is stored, and a message is lost if that link
is down or a limit is reached. What must arrive is posted as a notice: see `inbox.py`.

Publishing only queues a message. One task works through the queue, and gives the event loop a turn
after every few subscribers, so a busy topic never delays a move.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, Generic, NoReturn, TypeAlias, TypeVar

import msgspec

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures, name_of
from samedeal_server.common.metrics import Metrics
from samedeal_server.db.database import DatabaseUnavailable

M = TypeVar("M")

MAX_QUEUED: Final = 10_000
MAX_MESSAGE_BYTES: Final = 64 * 1024
MAX_TOPIC_BYTES_PER_SECOND: Final = 128 * 1024
MAX_BYTES_PER_SECOND: Final = 512 * 1024
"""Messages share the Redis link with relayed moves, which wait behind any burst of them."""
_OVERHEAD_BYTES: Final = 100
_CALLS_PER_TURN: Final = 50

Subscriber: TypeAlias = Callable[[M], Awaitable[None] | None]
"""Later messages wait for a subscriber that awaits, so few should."""


@dataclass(frozen=True)
class Topic(Generic[M]):
    name: str
    message_type: Any
    """Messages from other nodes are decoded as this type."""

    def of(self, id_: object) -> "Topic[M]":
        """Returns the topic for one thing of this sort, such as `player/<id>`."""
        return Topic(f"{self.name}/{id_}", self.message_type)


class Subscription(Generic[M]):
    """One subscriber's topics. They all take the same type of message."""

    __slots__ = ("_by_topic", "_names", "message_type", "subscriber")

    def __init__(self, by_topic: "_ByTopic", subscriber: Subscriber[M]) -> None:
        self.subscriber = subscriber
        self.message_type: Any = None
        self._by_topic = by_topic
        self._names: list[str] = []

    def add(self, topic: Topic[M]) -> None:
        subscriptions = self._by_topic.setdefault(topic.name, {})
        if self not in subscriptions:
            subscriptions[self] = None
            self._names.append(topic.name)
            self.message_type = topic.message_type

    def close(self) -> None:
        while self._names:
            name = self._names.pop()
            del self._by_topic[name][self]
            if not self._by_topic[name]:
                del self._by_topic[name]
        self.subscriber = _ignore  # Its owner is then freed without the garbage collector.


_ByTopic: TypeAlias = dict[str, dict[Subscription[Any], None]]


class _Budget:
    """Limits what this node publishes in each second, so that no topic crowds out the others."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._second = self._total = 0
        self._by_topic = Counter[str]()

    def spend(self, name: str, size: int) -> bool:
        """Returns whether a message of this size fits, and counts it if so."""
        if (second := int(self._clock.monotonic())) != self._second:
            self._second, self._total = second, 0
            self._by_topic.clear()
        size += _OVERHEAD_BYTES
        own, total = self._by_topic[name] + size, self._total + size
        if own > MAX_TOPIC_BYTES_PER_SECOND or total > MAX_BYTES_PER_SECOND:
            return False
        self._by_topic[name], self._total = own, total
        return True


class Topics:
    def __init__(
        self,
        clock: Clock,
        metrics: Metrics,
        failures: Failures,
        send_to_others: Callable[[str, bytes], None] | None = None,
    ) -> None:
        self._metrics, self._failures, self._send_to_others = metrics, failures, send_to_others
        self._by_topic: _ByTopic = {}
        self._queue = asyncio.Queue[tuple[str, bytes, bool]](MAX_QUEUED)
        self._calls = 0
        self._budget = _Budget(clock)

    def __len__(self) -> int:
        return len(self._by_topic)

    def subscribe(self, subscriber: Subscriber[M], *topics: Topic[M]) -> Subscription[M]:
        subscription = Subscription(self._by_topic, subscriber)
        for topic in topics:
            subscription.add(topic)
        return subscription

    def publish(self, topic: Topic[M], message: M) -> None:
        """Queues a message for the topic's subscribers on every node."""
        if self._send_to_others or topic.name in self._by_topic:
            encoded = msgspec.msgpack.encode(message)
            if len(encoded) <= MAX_MESSAGE_BYTES and self._budget.spend(topic.name, len(encoded)):
                self._enqueue(topic.name, encoded, is_own=True)
            else:
                self._metrics.note_dropped_message()

    def receive(self, name: str, encoded: bytes) -> None:
        """Queues a message that another node has published."""
        if name in self._by_topic:
            self._enqueue(name, encoded, is_own=False)

    async def deliver(self, topic: Topic[M], message: M) -> None:
        """Gives a message to this node's subscribers only, and waits until they have handled it.

        An outage of the database is raised, so that the caller can deliver the message again.
        """
        await self._deliver(topic.name, message)

    async def run(self) -> NoReturn:
        while True:
            name, encoded, is_own = await self._queue.get()
            if is_own and self._send_to_others:
                self._send_to_others(name, encoded)
            await self._yield_if_due()
            if first := next(iter(self._by_topic.get(name, ())), None):
                with suppress(DatabaseUnavailable):
                    await self._deliver(
                        name, msgspec.msgpack.decode(encoded, type=first.message_type)
                    )

    def _enqueue(self, name: str, encoded: bytes, *, is_own: bool) -> None:
        if self._queue.full():
            self._metrics.note_dropped_message()
        else:
            self._queue.put_nowait((name, encoded, is_own))

    async def _deliver(self, name: str, message: object) -> None:
        for subscription in list(self._by_topic.get(name, ())):
            subscriber = subscription.subscriber
            try:
                if handling := subscriber(message):
                    await handling
            except DatabaseUnavailable:
                raise
            except Exception:
                self._failures.report("subscriber", name_of(subscriber))
            await self._yield_if_due()

    async def _yield_if_due(self) -> None:
        self._calls += 1
        if self._calls % _CALLS_PER_TURN == 0:
            await asyncio.sleep(0)


def _ignore(message: object) -> None:
    """Stands in for the subscriber of a closed subscription."""
