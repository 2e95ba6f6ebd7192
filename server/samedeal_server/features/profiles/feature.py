"""Mounts the `profiles` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature
from samedeal_server.features.profiles import routes

FEATURE: Final = Feature(routes=[routes.profile_routes, routes.routes])
