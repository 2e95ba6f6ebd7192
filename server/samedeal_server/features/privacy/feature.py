"""Mounts the `privacy` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature
from samedeal_server.features.privacy import routes

FEATURE: Final = Feature(routes=[routes.routes])
