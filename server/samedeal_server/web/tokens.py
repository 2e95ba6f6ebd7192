"""Looks up the player behind a token. Only a token's hash is stored."""

from datetime import datetime
from hashlib import sha256
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, exists, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.moderation import audit_log
from samedeal_server.db.tables.players import IS_MODERATOR, PLAYER_COLUMNS, players, tokens
from samedeal_server.race.seat import Player

IS_ADMITTED: Final = players.c.admitted_at.is_not(None)
_BY_TOKEN: Final = PreparedRead(
    select(tokens.c.hash, players.c.seen_at, players.c.banned_at, IS_ADMITTED, *PLAYER_COLUMNS)
    .join_from(tokens, players)
    .where(one_of(tokens.c.hash, "hashes"))
)


class TokenHolder(Struct, frozen=True):
    player: Player
    seen_at: datetime
    is_banned: bool
    is_admitted: bool


def token_holders(connection: Connection, sent: list[str]) -> list[TokenHolder | None]:
    hashes = [hashed(token) for token in sent]
    holders = {
        hash_: TokenHolder(Player(*player), seen_at, banned_at is not None, is_admitted)
        for hash_, seen_at, banned_at, is_admitted, *player in _BY_TOKEN.run(
            connection, {"hashes": hashes}
        ).all()
    }
    return [holders.get(hash_) for hash_ in hashes]


def is_moderator(connection: Connection, player_id: str) -> bool:
    return bool(connection.scalar(select(IS_MODERATOR).where(players.c.id == player_id)))


def mark_seen(connection: Connection, player_id: str, now: datetime) -> bool:
    """Stores when the player was last seen. Returns False if they no longer exist."""
    seen = connection.execute(update(players).filter_by(id=player_id).values(seen_at=now))
    return seen.rowcount == 1


def hashed(secret: str) -> str:
    # These secrets are random, not chosen by people, so a fast hash is enough.
    return sha256(secret.encode(errors="replace")).hexdigest()


def banned(connection: Connection, player_id: str) -> ApiError:
    """Returns the refusal with the ban's reason, which is only for someone who is that player."""
    undoing = audit_log.alias()
    bans = select(audit_log.c.reason).filter_by(kind="player", subject=player_id, action="ban")
    standing = bans.where(~exists().where(undoing.c.undoes == audit_log.c.id))
    reason = connection.scalar(standing.order_by(audit_log.c.id.desc()).limit(1))
    return ApiError("banned", "this player is banned" + (f". Reason: {reason}" if reason else ""))
