"""The rates of this feature. `docs/hosting/limits.md` states them."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

SIGN_INS_PER_ADDRESS: Final = AddressRate("sign-ins from your address", 600, HOUR, burst=200)
PASSWORDS_PER_CALLER: Final = Rate("attempts at this password", 20, HOUR, burst=10)
PASSWORDS_PER_ACCOUNT: Final = Rate("attempts on this account", 100, HOUR, burst=50)
EXPORTS_PER_PLAYER: Final = Rate("exports", 6, HOUR, burst=3)
