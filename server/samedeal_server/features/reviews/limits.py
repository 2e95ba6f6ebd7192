"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, MINUTE, AddressRate

REVIEWS_PER_ADDRESS: Final = AddressRate(
    "reviews_per_address", "reviews and games as text for your address", 600, MINUTE, burst=1000
)
VERDICTS_PER_ADDRESS: Final = AddressRate(
    "verdicts_per_address", "new games for the solver from your address", 1200, HOUR, burst=200
)
