"""Claimed names, with the hashes of their passwords and recovery codes.

A password is checked outside any transaction, as that is slow. So each write that follows from one
takes the `Account` that was checked, and refuses if it has changed since.
"""

from datetime import datetime
from textwrap import wrap
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select, update

from samedeal_input import clean_code
from samedeal_server.common.codes import new_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.names import taken_names
from samedeal_server.db.tables.players import PLAYER_COLUMNS, accounts, players
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.name_queries import DELETED_NAME, is_claimed, owner_of, rename
from samedeal_server.features.players.queries import (
    PlayerDeleted,
    add_token,
    refuse_if_banned,
    sign_out_everywhere,
)
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import PlayerGone, PlayerRenamed, post_notice
from samedeal_server.rooms.store.results import lock_player
from samedeal_server.web.tokens import hashed

_RECOVERY_LENGTH: Final = 20  # A code of this length has 89 bits.


class Account(Struct, frozen=True):
    player: Player
    password_hash: str | None
    """Is None once the operator has reset the password."""
    recovery_hash: str

    def is_recovered_by(self, typed_code: str) -> bool:
        return hashed(clean_code(typed_code)) == self.recovery_hash


class ClaimChanged(Struct, frozen=True):
    """A player has claimed a name, or their account was deleted. The player is locked."""

    player_id: str
    claimed: bool


def account_of(connection: Connection, player_id: str) -> Account | None:
    own = select(accounts, *PLAYER_COLUMNS).join(players).where(players.c.id == player_id)
    row = connection.execute(own).first()
    if row is None:
        return None
    return Account(Player(row.id, row.name, row.bot_account), row.password_hash, row.recovery_hash)


def account_named(connection: Connection, name: str) -> Account | None:
    """Also finds an account by a name that a moderator took away, as its owner knows no other."""
    former = (
        select(taken_names.c.holder_id)
        .join(accounts, accounts.c.player_id == taken_names.c.holder_id)
        .where(taken_names.c.name_key == name_keys(name).name_key)
    )
    owner = owner_of(connection, name) or connection.scalar(former)
    return account_of(connection, owner) if owner else None


def claim(
    connection: Connection, player: Player, password_hash: str, now: datetime, hooks: Hooks
) -> str:
    """Creates the player's account, and returns its recovery code."""
    lock_player(connection, player.id)
    if is_claimed(connection, player.id):
        raise ApiError("already_claimed", "you have claimed a name already; rename it instead")
    code, recovery_hash = _new_recovery_code()
    row = {"player_id": player.id, "password_hash": password_hash, "recovery_hash": recovery_hash}
    connection.execute(insert(accounts).values(**row, claimed_at=now))
    rename(connection, player, now)
    hooks.run(connection, ClaimChanged(player.id, claimed=True))
    return code


def sign_in(connection: Connection, checked: Account, now: datetime) -> str:
    """Returns a new token."""
    _lock_if_unchanged(connection, checked)
    refuse_if_banned(connection, checked.player.id)
    return add_token(connection, checked.player.id, now)


def recover(
    connection: Connection, checked: Account, password_hash: str, now: datetime
) -> tuple[str, str]:
    """Returns the only token that now works, and the next recovery code."""
    token, player_id = sign_in(connection, checked, now), checked.player.id
    code, recovery_hash = _new_recovery_code()
    _update(connection, player_id, password_hash=password_hash, recovery_hash=recovery_hash)
    sign_out_everywhere(connection, player_id, but=token)
    return token, code


def change_password(
    connection: Connection, checked: Account, password_hash: str, own_token: str | None
) -> None:
    _lock_if_unchanged(connection, checked)
    _update(connection, checked.player.id, password_hash=password_hash)
    sign_out_everywhere(connection, checked.player.id, but=own_token)


def replace_recovery_code(connection: Connection, checked: Account) -> str:
    _lock_if_unchanged(connection, checked)
    code, recovery_hash = _new_recovery_code()
    _update(connection, checked.player.id, recovery_hash=recovery_hash)
    return code


def reset_password(connection: Connection, player: Player) -> str:
    """Removes the password, and returns a recovery code, which is now the only way to sign in."""
    if not is_claimed(connection, player.id):
        raise ApiError("not_claimed", f"{player.name!r} is a guest, and has no password")
    code, recovery_hash = _new_recovery_code()
    _update(connection, player.id, password_hash=None, recovery_hash=recovery_hash)
    sign_out_everywhere(connection, player.id)
    return code


def delete_player(
    connection: Connection, player_id: str, checked: Account | None, now: datetime, hooks: Hooks
) -> None:
    """Removes the player's name and credentials. Their row stays, as others' races refer to it."""
    if checked:
        _lock_if_unchanged(connection, checked)
    lock_player(connection, player_id)
    if connection.execute(delete(accounts).filter_by(player_id=player_id)).rowcount:
        hooks.run(connection, ClaimChanged(player_id, claimed=False))
    nameless = {"name": DELETED_NAME, "name_key": None, "look_key": None, "moderator_since": None}
    unadmitted = {"admitted_at": None, "invitation_id": None}
    unnaming = update(players).filter_by(id=player_id).values(unadmitted).values(nameless)
    deleted = Player(*connection.execute(unnaming.returning(*PLAYER_COLUMNS)).one())
    hooks.run(connection, PlayerDeleted(player_id, now))
    post_notice(connection, PlayerRenamed(deleted))
    post_notice(connection, PlayerGone(player_id))
    sign_out_everywhere(connection, player_id)


def _lock_if_unchanged(connection: Connection, checked: Account) -> None:
    hashes = select(accounts.c.password_hash, accounts.c.recovery_hash).with_for_update()
    stored = connection.execute(hashes.filter_by(player_id=checked.player.id)).first()
    if stored is None or tuple(stored) != (checked.password_hash, checked.recovery_hash):
        raise ApiError("wrong_credentials", "the password or recovery code has just been changed")


def _update(connection: Connection, player_id: str, **values: object) -> None:
    connection.execute(update(accounts).filter_by(player_id=player_id).values(**values))


def _new_recovery_code() -> tuple[str, str]:
    """Returns a new code as it is shown, and its hash."""
    code = new_code(_RECOVERY_LENGTH)
    return "-".join(wrap(code, 4)), hashed(code)
