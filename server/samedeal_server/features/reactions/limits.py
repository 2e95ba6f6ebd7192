"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import MINUTE, Rate

REACTIONS_PER_PLAYER: Final = Rate("reactions_per_player", "reactions", 20, MINUTE, burst=6)
REACTIONS_PER_RACE: Final = Rate(
    "reactions_per_race", "reactions in this race", 120, MINUTE, burst=100
)
SPECTATOR_REACTIONS_PER_RACE: Final = Rate(
    "spectator_reactions_per_race", "reactions from spectators", 60, MINUTE, burst=40
)
"""Spectators have a rate of their own, so that a crowd cannot use up the players'."""
ANNOUNCEMENTS_PER_PLAYER: Final = Rate(
    "announcements_per_player", "announcements", 6, MINUTE, burst=5
)
