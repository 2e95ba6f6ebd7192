"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

SIGN_INS_PER_ADDRESS: Final = AddressRate(
    "sign_ins_per_address", "sign-ins from your address", 600, HOUR, burst=200
)
PASSWORDS_PER_CALLER: Final = Rate(
    "passwords_per_caller", "attempts at this password", 20, HOUR, burst=10
)
PASSWORDS_PER_ACCOUNT: Final = Rate(
    "passwords_per_account", "attempts on this account", 100, HOUR, burst=50
)
EXPORTS_PER_PLAYER: Final = Rate("exports_per_player", "exports", 6, HOUR, burst=3)
