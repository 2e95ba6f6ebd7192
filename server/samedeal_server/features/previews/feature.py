"""Mounts the `previews` feature on the server."""

from contextlib import AsyncExitStack
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.feature import Feature
from samedeal_server.features.previews.service import Previews
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.settings import Settings
from samedeal_server.web.pages import Pages


async def start(
    stack: AsyncExitStack,
    pages: Pages,
    clock: Clock,
    database: Database,
    limits: Limits,
    failures: Failures,
    tournaments: Tournaments,
    settings: Settings,
) -> None:
    previews = Previews(clock, database, limits, failures, tournaments, settings.site_name)
    stack.callback(previews.close)
    pages.open_graph = previews.open_graph


FEATURE: Final = Feature(start=start)
