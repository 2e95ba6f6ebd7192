import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.storage.contents import DEAL, LINE
from tests.support.storage.postgresql import free_port
from tests.support.wire import eventually

pytestmark = pytest.mark.databases("sqlite")


async def scrape(server):
    """Values by name, followed by any labels' values."""
    url = f"http://127.0.0.1:{server.settings.metrics_port}/metrics"
    async with server.session.get(url) as response:
        families = text_string_to_metric_families(await response.text())
    return {
        " ".join([sample.name.removeprefix("samedeal_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


async def test_metrics_are_never_on_the_public_port(serve):
    server = await serve(metrics_port=free_port())
    for path in ("/metrics", "/api/metrics"):
        assert (await server.request("GET", path)).status == 404


async def test_metrics_follow_play(serve):
    server = await serve(metrics_port=free_port())
    first, _second = await server.running_race(deal=DEAL)
    _spectator = await server.connect(first.code)
    await first.play(LINE[:5])
    await first.act({"type": "draw"})
    await first.send({"type": "shuffle"})
    await first.next("error")
    await server.request("GET", "/api/races/NOSUCH")

    metrics = await scrape(server)
    expected = {
        "players": 2,
        "sockets": 3,
        "rooms running": 1,
        "rooms lobby": 0,
        "actions_total": 5,
        "paused": 0,
        "refusals_total illegal_move": 1,
        "refusals_total bad_message": 1,
        "refusals_total not_found": 1,
    }
    assert {name: metrics[name] for name in expected} == expected
    assert metrics["commit_seconds_count"] >= metrics["action_seconds_count"] >= 1
    assert metrics["disk_free_bytes"] > 0


async def test_the_pool_and_the_loop_are_watched(serve):
    server = await serve(metrics_port=free_port())

    async def both_show():
        metrics = await scrape(server)
        return metrics["pool_deals munger hard"] == 2 and metrics["loop_lag_seconds_count"]

    assert await eventually(both_show)
