"""Stores watch keys, as hashes, and finds the race that a key's series has reached."""

import secrets
from datetime import datetime
from typing import Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, delete, func, insert, select, true, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.overlays import watch_keys
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races
from samedeal_server.features.overlays.limits import MAX_KEYS_PER_PLAYER
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import post_signal
from samedeal_server.rooms.topics import Topic
from samedeal_server.web.tokens import IS_ADMITTED, hashed

WATCH_KEY: Final = Topic[str]("watch-key", str)
"""A key's topic signals that it has been revoked, or given another subject."""

_LISTED: Final = (watch_keys.c.id, watch_keys.c.title, watch_keys.c.created_at)


class Subject(Struct, frozen=True):
    """A key follows either a series or a tournament."""

    title: str
    series_id: int | None = None
    tournament_id: str | None = None


class WatchKey(Struct):
    id: str
    title: str
    created_at: datetime


class NewWatchKey(WatchKey):
    key: str
    """The secret is given out only here."""


class Grant(Struct, frozen=True):
    """What a key allows at this moment."""

    key_id: str
    maker: Player
    race: str | None
    """Holds the code of the round that the key's series has reached."""
    tournament: str | None


def add_key(connection: Connection, player_id: str, subject: Subject, now: datetime) -> NewWatchKey:
    # The lock makes two nodes count one after the other, and keeps a deletion from coming between.
    maker = select(players.c.name_key).filter_by(id=player_id).with_for_update(key_share=True)
    if connection.scalar(maker) is None:
        raise ApiError("unauthorized", "this player has been deleted")
    count = select(func.count()).select_from(watch_keys).filter_by(player_id=player_id)
    if connection.execute(count).scalar_one() >= MAX_KEYS_PER_PLAYER:
        message = f"you already have {MAX_KEYS_PER_PLAYER} overlays; reuse or revoke one"
        raise ApiError("limit_reached", message)
    _check_still_there(connection, subject)
    new = NewWatchKey(secrets.token_hex(8), subject.title, now, secrets.token_hex(20))
    row = {"id": new.id, "hash": hashed(new.key), "player_id": player_id, "created_at": now}
    connection.execute(insert(watch_keys), row | asdict(subject))
    return new


def keys_of(connection: Connection, player_id: str) -> list[WatchKey]:
    own = select(*_LISTED).filter_by(player_id=player_id)
    return [WatchKey(*row) for row in connection.execute(own.order_by(watch_keys.c.created_at))]


def change_subject(
    connection: Connection, player_id: str, key_id: str, subject: Subject
) -> WatchKey:
    _check_still_there(connection, subject)
    change = update(watch_keys).filter_by(id=key_id, player_id=player_id).values(asdict(subject))
    row = connection.execute(change.returning(*_LISTED)).first()
    if row is None:
        raise _no_such_key()
    post_signal(connection, [WATCH_KEY.of(key_id)], "changed")
    return WatchKey(*row)


def revoke_key(connection: Connection, player_id: str, key_id: str) -> None:
    removal = delete(watch_keys).filter_by(id=key_id, player_id=player_id)
    if not connection.execute(removal).rowcount:
        raise _no_such_key()
    post_signal(connection, [WATCH_KEY.of(key_id)], "revoked")


def delete_keys(connection: Connection, deleted: PlayerDeleted) -> None:
    connection.execute(delete(watch_keys).filter_by(player_id=deleted.player_id))


def grant_of(connection: Connection, key: str, is_private: bool) -> Grant | None:
    """Returns None if the key is unknown or revoked, or its maker is banned or shut out."""
    row = connection.execute(
        select(watch_keys, *players.c["name", "bot_account"])
        .join(players)
        .where(watch_keys.c.hash == hashed(key), players.c.banned_at.is_(None))
        .where(IS_ADMITTED if is_private else true())
    ).first()
    if row is None:
        return None
    race = _current_round(connection, row.series_id) if row.series_id else None
    return Grant(row.id, Player(row.player_id, row.name, row.bot_account), race, row.tournament_id)


def _current_round(connection: Connection, series_id: int) -> str | None:
    """Returns the newest round, or the one before it if that is still played and this is a lobby.

    The rematch of a won match begins a new series, so those are followed to the last.
    """
    chain = select(races.c.id).filter_by(id=series_id).cte(recursive=True)
    chain = chain.union_all(select(races.c.id).where(races.c.follows == chain.c.id))
    last = select(func.max(chain.c.id))
    series_id = connection.execute(last).scalar() or series_id
    rounds = connection.execute(
        select(races.c.code, races.c.status)
        .where((races.c.id == series_id) | (races.c.series_id == series_id))
        .order_by(races.c.round.desc())
        .limit(2)
    ).all()
    if [row.status for row in rounds] == ["lobby", "started"]:
        rounds = rounds[1:]
    return rounds[0].code if rounds else None


def _check_still_there(connection: Connection, subject: Subject) -> None:
    first_round = select(races.c.id).filter_by(id=subject.series_id)
    lock = first_round.with_for_update(read=True, key_share=True)
    if subject.series_id and connection.scalar(lock) is None:
        raise ApiError("not_found", "this race's lobby has expired")


def _no_such_key() -> ApiError:
    return ApiError("not_found", "you have no overlay with that id")
