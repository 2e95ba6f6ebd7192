"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

GUESTS_PER_ADDRESS: Final = AddressRate(
    "guests_per_address", "new guests from your address", 300, HOUR, burst=300
)
CHANGES_PER_PLAYER: Final = Rate(
    "changes_per_player", "changes to your profile", 60, HOUR, burst=20
)
