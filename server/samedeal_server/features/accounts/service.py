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
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.rules import clean_name
from samedeal_server.race.seat import Player


class SignIns:
    def __init__(self, database: Database, limits: Limits, *, names_are_secret: bool) -> None:
        """With secret names, an unknown one gets the answer, limits and delay of a known one."""
        self._database, self._limits = database, limits
        self._names_are_secret = names_are_secret
        self.passwords = Passwords()

    async def by_password(self, name: str, password: str, address: str) -> Account:
        account = await self._named(name, address)
        owner = account.player.id if account else name_keys(clean_name(name)).name_key
        self._limits.charge(
            (PASSWORDS_PER_CALLER, f"{owner} {address}"), (PASSWORDS_PER_ACCOUNT, owner)
        )
        matches = await self.passwords.matches(password, account.password_hash if account else None)
        if not (account and matches):
            raise self._wrong("password is wrong")
        return account

    async def by_recovery_code(self, name: str, code: str, address: str) -> Account:
        account = await self._named(name, address)
        if not (account and account.is_recovered_by(code)):
            raise self._wrong("recovery code is wrong, or has been used")
        return account

    async def confirmed(self, player: Player, password: str, address: str) -> Account:
        """Checks a signed-in player's password, against a limit that no stranger can use up."""
        account = await self._database.read(account_of, player.id)
        if account is None:
            raise ApiError("not_claimed", "a guest has no password; claim your name first")
        self._limits.charge((PASSWORDS_PER_CALLER, player.id), (SIGN_INS_PER_ADDRESS, address))
        if not await self.passwords.matches(password, account.password_hash):
            raise ApiError("wrong_credentials", "that password is wrong")
        return account

    async def _named(self, typed: str, address: str) -> Account | None:
        name = clean_name(typed)
        self._limits.charge((SIGN_INS_PER_ADDRESS, address))
        account = await self._database.read(account_named, name)
        if account is None and not self._names_are_secret:
            raise ApiError("wrong_credentials", f"nobody has claimed the name {name!r}")
        return account

    def _wrong(self, problem: str) -> ApiError:
        subject = "that name or" if self._names_are_secret else "that"
        return ApiError("wrong_credentials", f"{subject} {problem}")
