"""Mounts the `admission` feature on the server."""

from typing import Final

from samedeal_server.features.admission import routes
from samedeal_server.features.feature import Feature

FEATURE: Final = Feature(routes=[routes.routes])
