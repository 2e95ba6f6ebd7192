"""Mounts the `leaderboards` feature on the server."""

from typing import Final

from samedeal_server.db.hooks import Hook
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.feature import Feature
from samedeal_server.features.leaderboards import routes
from samedeal_server.features.leaderboards.total_queries import (
    count_results,
    follow_claim,
    recount_revised,
)
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored

FEATURE: Final = Feature(
    routes=[routes.routes],
    hooks=[
        Hook(ResultsStored, count_results),
        Hook(ResultsRevised, recount_revised),
        Hook(ClaimChanged, follow_claim),
    ],
)
