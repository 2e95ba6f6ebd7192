"""Stores players, and the hashes of their tokens and transfer codes."""

import secrets
from datetime import datetime
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, insert, select

from samedeal_input import clean_code
from samedeal_server.common.codes import new_code
from samedeal_server.db.tables.players import (
    IS_MODERATOR,
    PLAYER_COLUMNS,
    players,
    tokens,
    transfers,
)
from samedeal_server.features.admission.queries import use_invitation
from samedeal_server.features.players.name_queries import (
    IS_CLAIMED,
    check_free,
    is_claimed,
    name_columns,
)
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import PlayerSignedOut, TokenRevoked, post_notice
from samedeal_server.web.tokens import banned, hashed

_TRANSFER_LENGTH: Final = 10
_CLAIM_STATUS: Final = select(IS_CLAIMED, IS_MODERATOR).where(players.c.id == bindparam("player"))


class PlayerDeleted(Struct, frozen=True):
    """The fact that a player was deleted. Each feature's hook removes what it holds about them."""

    player_id: str
    now: datetime


def claim_status(connection: Connection, player_id: str) -> tuple[bool, bool]:
    """Returns whether the player has an account, and whether that account is a moderator."""
    claimed, moderator = connection.execute(_CLAIM_STATUS, {"player": player_id}).first() or (0, 0)
    return bool(claimed), bool(claimed and moderator)


def add_guest(
    connection: Connection,
    name: str,
    now: datetime,
    bot_account: bool = False,
    invitation: str | None = None,
) -> tuple[Player, str]:
    """Returns the new player and their token."""
    admission = {} if invitation is None else use_invitation(connection, invitation, now)
    player = Player(secrets.token_hex(8), name, bot_account)
    check_free(connection, name, player.id)
    row = {"id": player.id, **name_columns(name), "created_at": now, "seen_at": now}
    connection.execute(insert(players), row | admission | {"bot_account": bot_account})
    return player, add_token(connection, player.id, now)


def add_token(connection: Connection, player_id: str, now: datetime) -> str:
    token = secrets.token_urlsafe(32)
    row = {"hash": hashed(token), "player_id": player_id, "created_at": now}
    connection.execute(insert(tokens), row)
    return token


def find_player(connection: Connection, player_id: str) -> Player | None:
    row = connection.execute(select(*PLAYER_COLUMNS).filter_by(id=player_id)).first()
    return Player(*row) if row else None


def refuse_if_banned(connection: Connection, player_id: str) -> None:
    if connection.scalar(select(players.c.banned_at).filter_by(id=player_id)):
        raise banned(connection, player_id)


def remove_token(connection: Connection, token: str) -> None:
    removal = delete(tokens).filter_by(hash=hashed(token)).returning(tokens.c.player_id)
    if player_id := connection.scalar(removal):
        post_notice(connection, TokenRevoked(player_id, hashed(token)))


def replace_token(connection: Connection, token: str) -> None:
    """Closes the sockets of a token whose cookie is about to be given another, and removes it.

    A guest's token stays, since it is their only way in if the new cookie never arrives.
    """
    player_id = connection.scalar(select(tokens.c.player_id).filter_by(hash=hashed(token)))
    if player_id is None:
        return
    if is_claimed(connection, player_id):
        remove_token(connection, token)
    else:
        post_notice(connection, TokenRevoked(player_id, hashed(token)))


def sign_out_everywhere(connection: Connection, player_id: str, but: str | None = None) -> None:
    """Revokes every token except `but`, and closes every socket. That token's may open again."""
    others = tokens.c.hash != (but and hashed(but))
    connection.execute(delete(tokens).filter_by(player_id=player_id).where(others))
    connection.execute(delete(transfers).filter_by(player_id=player_id))
    post_notice(connection, PlayerSignedOut(player_id))


def add_transfer(connection: Connection, player_id: str, expires_at: datetime) -> str:
    """Returns a one-use code for signing in elsewhere. It replaces the player's earlier one."""
    code = new_code(_TRANSFER_LENGTH)
    connection.execute(delete(transfers).filter_by(player_id=player_id))
    row = {"player_id": player_id, "hash": hashed(code), "expires_at": expires_at}
    connection.execute(insert(transfers), row)
    return code


def redeem_transfer(connection: Connection, typed: str, now: datetime) -> tuple[Player, str] | None:
    """Uses up a transfer code, and returns its player and a new token, or None if it is invalid."""
    player_id = connection.scalar(
        delete(transfers)
        .where(transfers.c.hash == hashed(clean_code(typed)), transfers.c.expires_at > now)
        .returning(transfers.c.player_id)
    )
    player = find_player(connection, player_id) if player_id else None
    if player is None:
        return None
    refuse_if_banned(connection, player.id)
    return player, add_token(connection, player.id, now)
