"""The limits of this feature, which `docs/hosting/limits.md` lists."""

from datetime import timedelta
from typing import Final

from samedeal_server.common.limits import DAY, HOUR, AddressRate, Rate

MAX_UNFINISHED_PER_ORGANISER: Final = 10
MAX_LEAGUE_ENTRIES: Final = 300
"""This counts those who have left too, since they stay in the table."""
MAX_AHEAD: Final = timedelta(days=366)
MAX_WAIT_FOR_START: Final = timedelta(days=7)
MAX_PAUSE: Final = timedelta(hours=1)
LAST_ROUND_STRIKES_WITHIN: Final = timedelta(days=1)
BREAK_AFTER_OUTAGE: Final = timedelta(minutes=5)
"""After an outage, a break with a held win to judge lasts this long, or its own length if less."""
MAX_UNATTENDED_EDITIONS: Final = 10
MAX_UNATTENDED_ROUNDS: Final = 3
MAX_LOST_RACES: Final = 3
"""A race that vanished with no word of who came is made again, until it has vanished this often."""

TOURNAMENTS_PER_PLAYER: Final = Rate("tournaments_per_player", "new tournaments", 30, DAY, burst=30)
TOURNAMENTS_PER_ADDRESS: Final = AddressRate(
    "tournaments_per_address", "new tournaments from your address", 150, DAY, burst=150
)
TOURNAMENT_CHANGES_PER_PLAYER: Final = Rate(
    "tournament_changes_per_player", "changes to tournaments", 600, HOUR, burst=300
)
