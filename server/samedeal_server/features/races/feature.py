"""Mounts the `races` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature
from samedeal_server.features.races import game_routes, routes, socket_routes

FEATURE: Final = Feature(routes=[game_routes.routes, routes.routes, socket_routes.routes])
