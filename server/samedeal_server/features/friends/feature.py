"""Mounts the `friends` feature on the server."""

from typing import Final

from samedeal_server.db.hooks import Hook
from samedeal_server.features.feature import Feature
from samedeal_server.features.friends import routes
from samedeal_server.features.friends.queries import forget_player, tell_followers
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.presence.queries import PresenceChanged

FEATURE: Final = Feature(
    routes=[routes.routes],
    hooks=[Hook(PresenceChanged, tell_followers), Hook(PlayerDeleted, forget_player)],
)
