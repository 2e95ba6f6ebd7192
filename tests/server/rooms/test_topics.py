"""Publish and subscribe in one process. The cluster's tests cover the way between nodes."""

import asyncio

import pytest

from samedeal_server.common.failures import Failures
from samedeal_server.common.metrics import Metrics
from samedeal_server.rooms.topics import (
    MAX_BYTES_PER_SECOND,
    MAX_MESSAGE_BYTES,
    MAX_QUEUED,
    Topic,
    Topics,
)
from tests.support.clock import MovableClock
from tests.support.failures import failures_counted, take_logged
from tests.support.wire import eventually

NUMBERS, WORDS = Topic("numbers", int), Topic("words", str)


@pytest.fixture
def metrics():
    return Metrics()


@pytest.fixture
def clock():
    return MovableClock(frozen=True)


@pytest.fixture
async def topics(clock, metrics):
    topics = Topics(clock, metrics, Failures(clock, metrics))
    running = asyncio.create_task(topics.run())
    yield topics
    running.cancel()


async def test_a_subscriber_gets_its_own_topics_in_order_and_never_during_publish(topics):
    heard = []
    topics.subscribe(heard.append, NUMBERS.of("a"), NUMBERS.of("b"), NUMBERS.of("a"))
    for id_, number in [("a", 1), ("c", 2), ("b", 3), ("a", 4)]:
        topics.publish(NUMBERS.of(id_), number)
    assert heard == []
    await eventually(lambda: 4 in heard)
    assert heard == [1, 3, 4]


async def test_a_closed_subscription_hears_no_more_and_leaves_nothing_behind(topics):
    def close_both(_):
        first.close()
        second.close()

    heard = []
    first = topics.subscribe(close_both, NUMBERS)
    second = topics.subscribe(heard.append, NUMBERS, NUMBERS.of("a"))
    await topics.deliver(NUMBERS, 1)
    assert (heard, len(topics)) == ([], 0)


async def test_a_failing_subscriber_costs_the_others_nothing(topics, metrics, caplog):
    def divide(number):
        raise ZeroDivisionError

    heard = []
    topics.subscribe(divide, NUMBERS)
    topics.subscribe(heard.append, NUMBERS)
    topics.publish(NUMBERS, 1)
    topics.publish(NUMBERS, 2)
    await eventually(lambda: heard == [1, 2])
    assert failures_counted(metrics, "subscriber") == 2
    assert "divide failed" in take_logged(caplog)[0]


def dropped(metrics):
    return metrics.registry.get_sample_value("samedeal_dropped_messages_total")


async def test_a_message_that_is_too_large_is_dropped_and_counted(topics, metrics):
    heard = []
    topics.subscribe(heard.append, WORDS)
    topics.publish(WORDS, "x" * MAX_MESSAGE_BYTES)
    topics.publish(WORDS, "word")
    await eventually(lambda: heard == ["word"])
    assert dropped(metrics) == 1


async def test_a_flooded_topic_crowds_out_no_other_and_recovers(topics, metrics, clock):
    heard = []
    topics.subscribe(lambda _: None, NUMBERS)
    topics.subscribe(heard.append, WORDS)
    for number in range(MAX_QUEUED):
        topics.publish(NUMBERS, number)
    topics.publish(WORDS, "word")
    await eventually(lambda: heard == ["word"])
    before = dropped(metrics)
    clock.advance(1)
    topics.publish(NUMBERS, 1)
    assert dropped(metrics) == before > 0


async def test_the_link_gets_no_more_than_its_budget_from_all_topics_together(clock, metrics):
    sent = []
    topics = Topics(clock, metrics, Failures(clock, metrics), lambda _, data: sent.append(data))
    running = asyncio.create_task(topics.run())
    for id_ in range(100):
        topics.publish(WORDS.of(id_), "x" * 60_000)
    await eventually(lambda: len(sent) + dropped(metrics) == 100)
    running.cancel()
    assert MAX_BYTES_PER_SECOND / 2 < sum(map(len, sent)) <= MAX_BYTES_PER_SECOND


async def test_the_queue_is_bounded_for_messages_from_other_nodes(topics, metrics):
    topics.subscribe(lambda _: None, NUMBERS)
    for _ in range(MAX_QUEUED + 2):
        topics.receive(NUMBERS.name, b"\x01")
    assert dropped(metrics) == 2


async def test_the_event_loop_gets_turns_while_a_crowd_is_told(topics):
    heard, steps = [], []
    for _ in range(1000):
        topics.subscribe(heard.append, NUMBERS)
    topics.publish(NUMBERS, 1)
    while len(heard) < 1000:
        before = len(heard)
        await asyncio.sleep(0)
        steps.append(len(heard) - before)
    assert max(steps) <= 50
