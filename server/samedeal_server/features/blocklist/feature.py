"""Mounts the `blocklist` feature on the server."""

from typing import Final

from samedeal_server.features.blocklist import routes
from samedeal_server.features.feature import Feature

FEATURE: Final = Feature(routes=[routes.routes])
