"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

ENTRIES_PER_ADDRESS: Final = AddressRate(
    "entries_per_address", "invitations to the site tried from your address", 1200, HOUR, burst=600
)
ADMISSIONS_PER_MODERATOR: Final = Rate(
    "admissions_per_moderator", "changes to invitations and admissions", 2000, HOUR, burst=2000
)
