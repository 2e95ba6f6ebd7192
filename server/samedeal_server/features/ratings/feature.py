"""Mounts the `ratings` feature on the server."""

from typing import Final

from samedeal_server.db.hooks import Hook
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.feature import Feature
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.ratings import routes
from samedeal_server.features.ratings.queries import (
    follow_claim,
    leave_ladders,
    rate_finished,
    rate_revised,
)
from samedeal_server.rooms.store.result_hooks import PlacesStored, ResultsRevised

FEATURE: Final = Feature(
    routes=[routes.routes],
    hooks=[
        Hook(PlacesStored, rate_finished),
        Hook(ResultsRevised, rate_revised),
        Hook(PlayerDeleted, leave_ladders),
        Hook(ClaimChanged, follow_claim),
    ],
)
