"""The limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import DAY, HOUR, Rate

MAX_REASON_LENGTH: Final = 200
MAX_FOUND: Final = 50
MAX_REPORTS_SHOWN: Final = 20
MAX_COUNTED_REPORTS: Final = 10
"""The reports of someone who has more open move no case up the queue."""
MAX_STRIKES_LISTED: Final = 500
MAX_MESSAGES_LISTED: Final = 20

ACTIONS_PER_MODERATOR: Final = Rate(
    "actions_per_moderator", "moderation actions", 1200, HOUR, burst=300
)
STRIKES_PER_ORGANISER: Final = Rate("strikes_per_organiser", "strikes", 200, DAY, burst=200)
