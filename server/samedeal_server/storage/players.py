"""Players and the secrets that stand for them, of which only hashes are stored."""

import secrets
from datetime import datetime
from hashlib import sha256
from typing import Final

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.race.codes import clean_code, new_code
from samedeal_server.race.players import Player
from samedeal_server.storage.notices import PlayerRenamed, post_notice
from samedeal_server.storage.tables import players, tokens, transfers

_TRANSFER_LENGTH: Final = 10
_BY_TOKEN: Final = (
    select(players.c.id, players.c.name, players.c.seen_at)
    .join(tokens)
    .where(tokens.c.hash == bindparam("hash"))
)


def add_guest(connection: Connection, name: str, now: datetime) -> tuple[Player, str]:
    """The new player and their token."""
    player = Player(secrets.token_hex(8), name)
    row = {"id": player.id, "name": name, "created_at": now, "seen_at": now}
    connection.execute(insert(players), row)
    return player, add_token(connection, player.id, now)


def add_token(connection: Connection, player_id: str, now: datetime) -> str:
    token = secrets.token_urlsafe(32)
    row = {"hash": _hashed(token), "player_id": player_id, "created_at": now}
    connection.execute(insert(tokens), row)
    return token


def find_player(connection: Connection, player_id: str) -> Player | None:
    name = connection.scalar(select(players.c.name).filter_by(id=player_id))
    return None if name is None else Player(player_id, name)


def token_holder(connection: Connection, token: str) -> tuple[Player, datetime] | None:
    """The player, and when they were last marked as seen."""
    row = connection.execute(_BY_TOKEN, {"hash": _hashed(token)}).one_or_none()
    return None if row is None else (Player(row.id, row.name), row.seen_at)


def mark_seen(connection: Connection, player_id: str, now: datetime) -> bool:
    """False if the player no longer exists."""
    seen = connection.execute(update(players).filter_by(id=player_id).values(seen_at=now))
    return seen.rowcount == 1


def rename(connection: Connection, player: Player) -> None:
    connection.execute(update(players).filter_by(id=player.id).values(name=player.name))
    post_notice(connection, PlayerRenamed(player))


def add_transfer(connection: Connection, player_id: str, expires_at: datetime) -> str:
    """A one-use code for signing in elsewhere. It replaces the player's earlier one."""
    code = new_code(_TRANSFER_LENGTH)
    connection.execute(delete(transfers).filter_by(player_id=player_id))
    row = {"player_id": player_id, "hash": _hashed(code), "expires_at": expires_at}
    connection.execute(insert(transfers), row)
    return code


def redeem_transfer(connection: Connection, typed: str, now: datetime) -> tuple[Player, str] | None:
    """The player and a new token for them."""
    player_id = connection.scalar(
        delete(transfers)
        .where(transfers.c.hash == _hashed(clean_code(typed)), transfers.c.expires_at > now)
        .returning(transfers.c.player_id)
    )
    player = find_player(connection, player_id) if player_id else None
    return None if player is None else (player, add_token(connection, player.id, now))


def _hashed(secret: str) -> str:
    # These secrets are random, not chosen by people, so a fast hash is enough.
    return sha256(secret.encode(errors="replace")).hexdigest()
