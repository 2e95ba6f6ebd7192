"""Mounts the `accounts` feature on the server."""

from contextlib import AsyncExitStack
from typing import Final

from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.accounts import routes, session_routes
from samedeal_server.features.accounts.service import SignIns
from samedeal_server.features.feature import Feature
from samedeal_server.settings import Settings


async def start(
    stack: AsyncExitStack, database: Database, limits: Limits, settings: Settings
) -> SignIns:
    sign_ins = SignIns(database, limits, names_are_secret=settings.private)
    stack.callback(sign_ins.passwords.close)
    return sign_ins


FEATURE: Final = Feature(routes=[routes.routes, session_routes.routes], start=start)
