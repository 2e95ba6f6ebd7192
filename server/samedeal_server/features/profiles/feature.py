"""Mounts the `profiles` feature on the server."""

from typing import Final

from samedeal_server.db.hooks import Hook
from samedeal_server.features.feature import Feature
from samedeal_server.features.profiles import routes
from samedeal_server.features.profiles.match_queries import note_if_missed, note_players
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored

FEATURE: Final = Feature(
    routes=[routes.profile_routes, routes.routes],
    hooks=[Hook(ResultsStored, note_players), Hook(ResultsRevised, note_if_missed)],
)
