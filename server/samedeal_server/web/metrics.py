"""Serves `/metrics` for Prometheus, on a port of its own so that no proxy publishes it."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from samedeal_server.common.errors import ApiError
from samedeal_server.common.metrics import Metrics
from samedeal_server.common.services import Services
from samedeal_server.db.disk import Disk
from samedeal_server.race.messages import Status
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.web.endpoints import SERVICES
from samedeal_server.web.http.connections import Connections
from samedeal_server.web.ws.sockets import Sockets


def build_metrics_app(
    services: Services, sockets: Sockets, connections: Connections
) -> web.Application:
    registry = services[Metrics].registry
    registry.register(_Gauges(services, sockets, connections))
    ProcessCollector(registry=registry)
    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler(registry))
    return app


@web.middleware
async def count_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        request.app[SERVICES][Metrics].note_refusal(error.code)
        raise


class _Gauges(Collector):
    """Reads the gauges from the live objects at each scrape."""

    def __init__(self, services: Services, sockets: Sockets, connections: Connections) -> None:
        self._rooms, self._journal, self._disk = services[Rooms], services[Journal], services[Disk]
        self._sockets, self._connections = sockets, connections

    def collect(self) -> Iterator[GaugeMetricFamily]:
        seated = sum(
            room.audience.of_player(player) is not None
            for room in self._rooms
            for player in room.race.seats
        )
        yield GaugeMetricFamily("samedeal_players", "Players connected to their seats", seated)
        yield GaugeMetricFamily("samedeal_sockets", "Open websockets", len(self._sockets))
        yield GaugeMetricFamily("samedeal_connections", "All connections", len(self._connections))
        yield GaugeMetricFamily("samedeal_tasks", "asyncio tasks", len(asyncio.all_tasks()))
        yield GaugeMetricFamily(
            "samedeal_paused", "1 while the database or Redis is away", self._journal.is_paused
        )
        if self._disk.free_bytes is not None:
            yield GaugeMetricFamily(
                "samedeal_disk_free_bytes", "Free on the database's disk", self._disk.free_bytes
            )
        yield self._by_status()

    def _by_status(self) -> GaugeMetricFamily:
        gauge = GaugeMetricFamily("samedeal_rooms", "Races in memory", labels=["status"])
        counts = Counter(room.race.status for room in self._rooms)
        for status in get_args(Status):
            gauge.add_metric([status], counts[status])
        return gauge
