"""The features that make up the server. They start in this order, lowest layer first."""

from importlib import import_module
from typing import Final

from samedeal_server.db.hooks import Hooks
from samedeal_server.features.feature import Feature
from samedeal_server.web import health

_NAMES: Final = (
    "admission",
    "deals",
    "players",
    "races",
    "replays",
    "accounts",
    "backups",
    "blocklist",
    "challenges",
    "evidence",
    "hints",
    "presence",
    "layouts",
    "leaderboards",
    "daily",
    "friends",
    "health",
    "ratings",
    "clubs",
    "duels",
    "ghosts",
    "matchmaking",
    "profiles",
    "reactions",
    "reviews",
    "statistics",
    "tournaments",
    "reports",
    "lobby",
    "moderation",
    "overlays",
    "previews",
    "privacy",
)

FEATURES: Final[list[Feature]] = [
    import_module(f"samedeal_server.features.{name}.feature").FEATURE for name in _NAMES
]
ROUTES: Final = [health.routes, *(routes for feature in FEATURES for routes in feature.routes)]
ENDPOINTS: Final = [endpoint for routes in ROUTES for endpoint in routes.endpoints]
HOOKS: Final = Hooks(hook for feature in FEATURES for hook in feature.hooks)
