"""Mounts the `layouts` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature
from samedeal_server.features.layouts import routes

FEATURE: Final = Feature(routes=[routes.routes])
