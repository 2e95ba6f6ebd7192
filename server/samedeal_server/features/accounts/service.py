"""Checks that someone owns an account, no faster than the rate limits allow.

One address gets fewer attempts at an account than the account allows in all, so one stranger cannot
lock its owner out. Recovery codes cannot be guessed and have no limit per account, so even many
strangers cannot block them.
"""

from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database
from samedeal_server.features.accounts.limits import (
    PASSWORDS_PER_ACCOUNT,
    PASSWORDS_PER_CALLER,
    SIGN_INS_PER_ADDRESS,
)
from samedeal_server.features.accounts.passwords import Passwords
from samedeal_server.features.accounts.queries import Account, account_named, account_of
from samedeal_server.features.players.rules import clean_name
from samedeal_server.race.seat import Player


class SignIns:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database, self._limits = database, limits
        self.passwords = Passwords()

    async def by_password(self, name: str, password: str, address: str) -> Account:
        account = await self._named(name, address)
        owner = account.player.id
        self._limits.charge(
            (PASSWORDS_PER_CALLER, f"{owner} {address}"), (PASSWORDS_PER_ACCOUNT, owner)
        )
        return await self._checked(account, password)

    async def by_recovery_code(self, name: str, code: str, address: str) -> Account:
        account = await self._named(name, address)
        if not account.is_recovered_by(code):
            raise ApiError("wrong_credentials", "that recovery code is wrong, or has been used")
        return account

    async def confirmed(self, player: Player, password: str, address: str) -> Account:
        """Checks a signed-in player's password, against a limit that no stranger can use up."""
        account = await self._database.read(account_of, player.id)
        if account is None:
            raise ApiError("not_claimed", "a guest has no password; claim your name first")
        self._limits.charge((PASSWORDS_PER_CALLER, player.id), (SIGN_INS_PER_ADDRESS, address))
        return await self._checked(account, password)

    async def _named(self, typed: str, address: str) -> Account:
        name = clean_name(typed)
        self._limits.charge((SIGN_INS_PER_ADDRESS, address))
        account = await self._database.read(account_named, name)
        if account is None:  # It is no secret which names are claimed.
            raise ApiError("wrong_credentials", f"nobody has claimed the name {name!r}")
        return account

    async def _checked(self, account: Account, password: str) -> Account:
        if not await self.passwords.matches(password, account.password_hash):
            raise ApiError("wrong_credentials", "that password is wrong")
        return account
