"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

RACES_PER_PLAYER: Final = Rate("races_per_player", "new races", 600, HOUR, burst=60)
RACES_PER_ADDRESS: Final = AddressRate(
    "races_per_address", "new races from your address", 3600, HOUR, burst=600
)
