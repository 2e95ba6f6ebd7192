"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import DAY, HOUR, MINUTE, AddressRate, Rate

CLUBS_PER_PLAYER: Final = Rate("clubs_per_player", "new clubs", 10, DAY, burst=10)
CLUBS_PER_ADDRESS: Final = AddressRate(
    "clubs_per_address", "new clubs from your address", 100, DAY, burst=100
)
CLUB_CHANGES_PER_PLAYER: Final = Rate(
    "club_changes_per_player", "changes to clubs", 1200, HOUR, burst=600
)
INVITATIONS_PER_ADDRESS: Final = AddressRate(
    "invitations_per_address", "invitations tried from your address", 1200, HOUR, burst=400
)
EVENTS_PER_PLAYER: Final = Rate("events_per_player", "new events", 30, DAY, burst=30)
EVENTS_PER_ADDRESS: Final = AddressRate(
    "events_per_address", "new events from your address", 150, DAY, burst=150
)
TABLES_PER_PLAYER: Final = Rate(
    "tables_per_player", "requests for an event's results", 60, MINUTE, burst=60
)
