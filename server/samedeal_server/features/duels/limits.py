"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, Rate

DUELS_PER_PLAYER: Final = Rate("duels_per_player", "challenges", 120, HOUR, burst=30)
DUELS_PER_OPPONENT: Final = Rate(
    "duels_per_opponent", "challenges to this player", 20, HOUR, burst=6
)
ANSWERS_PER_PLAYER: Final = Rate(
    "duel_answers_per_player", "answers to challenges", 600, HOUR, burst=100
)
