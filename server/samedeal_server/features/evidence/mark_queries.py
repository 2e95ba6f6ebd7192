"""Stores where attempts at a challenge came from, as keyed hashes, and finds those that match."""

import hmac
import secrets
from datetime import datetime, timedelta
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, Table, delete, func, select
from sqlalchemy.dialects import postgresql, sqlite

from samedeal_server.db.tables.evidence import mark_keys, marks
from samedeal_server.db.tables.players import accounts
from samedeal_server.db.tables.races import races, results
from samedeal_server.features.evidence.rules import MAX_OTHER_RESULTS, EarlierAttempt

MARK_LIFE: Final = timedelta(days=3)
_MAX_NEIGHBOURS: Final = 200


class Entry(Struct, frozen=True):
    """A request to begin or resume the attempt with this code."""

    code: str
    address: str
    browser: str | None
    now: datetime


def add_marks(connection: Connection, entries: list[Entry]) -> list[None]:
    unfinished = (
        select(races.c.code, races.c.id, races.c.challenge_id, races.c.host_id)
        .where(races.c.code.in_([entry.code for entry in entries]), races.c.status != "finished")
        .with_for_update(read=True, key_share=True)
    )
    attempts = {row.code: row for row in connection.execute(unfinished).all()}
    challenge_ids = sorted({row.challenge_id for row in attempts.values()})
    keys = {id_: _key_of(connection, id_) for id_ in challenge_ids}
    rows: list[dict[str, object]] = [
        {
            "race_id": race.id,
            "network_hash": _keyed_hash(keys[race.challenge_id], entry.address),
            "browser_hash": entry.browser and _keyed_hash(keys[race.challenge_id], entry.browser),
            "challenge_id": race.challenge_id,
            "player_id": race.host_id,
            "made_at": entry.now,
        }
        for entry in entries
        if (race := attempts.get(entry.code))
    ]
    if rows:
        _insert_if_new(connection, marks, rows)
    return [None] * len(entries)


def earlier_attempts(
    connection: Connection, race_id: int, began_at: datetime
) -> tuple[list[EarlierAttempt], int]:
    """Returns the possible scouts of an attempt, and how many others share a mark with it."""
    own = connection.execute(select(marks).filter_by(race_id=race_id)).all()
    same_browser = marks.c.browser_hash.in_([row.browser_hash for row in own if row.browser_hash])
    same_network = marks.c.network_hash.in_([row.network_hash for row in own])
    shares_a_mark = (same_browser | same_network) & (marks.c.race_id != race_id)
    neighbours = select(func.count(marks.c.race_id.distinct())).where(shares_a_mark)
    played = results.alias()
    one_result_too_many = (
        select(played.c.id)
        .where(played.c.player_id == marks.c.player_id, played.c.race_id != marks.c.race_id)
        .offset(MAX_OTHER_RESULTS)
        .limit(1)
    )
    is_claimed = select(accounts).where(accounts.c.player_id == marks.c.player_id)
    found = connection.execute(
        select(races.c.code, marks.c.player_id, same_browser, results.c.state)
        .select_from(marks)
        .join(races, races.c.id == marks.c.race_id)
        .outerjoin(results, results.c.race_id == marks.c.race_id)
        .where(shares_a_mark, marks.c.made_at < began_at, races.c.status != "lobby")
        .where(~is_claimed.exists(), one_result_too_many.scalar_subquery().is_(None))
        .order_by(marks.c.made_at.desc())
        .limit(_MAX_NEIGHBOURS)
    ).all()
    return [
        EarlierAttempt(code, player_id, bool(in_same_browser), state == "won")
        for code, player_id, in_same_browser, state in found
    ], connection.execute(neighbours).scalar_one()


def remove_old_marks(connection: Connection, made_before: datetime) -> None:
    connection.execute(delete(marks).where(marks.c.made_at < made_before))
    in_use = select(marks.c.challenge_id)
    connection.execute(delete(mark_keys).where(mark_keys.c.challenge_id.not_in(in_use)))


def _key_of(connection: Connection, challenge_id: int) -> str:
    stored = select(mark_keys.c.secret).filter_by(challenge_id=challenge_id)
    while not (key := connection.scalar(stored)):
        row = {"challenge_id": challenge_id, "secret": secrets.token_hex(32)}
        _insert_if_new(connection, mark_keys, [row])
    return str(key)


def _keyed_hash(key: str, value: str) -> str:
    return hmac.digest(key.encode(), value.encode(errors="replace"), "sha256")[:16].hex()


def _insert_if_new(connection: Connection, table: Table, rows: list[dict[str, object]]) -> None:
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    connection.execute(insert(table).on_conflict_do_nothing(), rows)
