"""Queues ranked results to be examined, and stores and reads what was found."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Final

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, insert, select, update

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.evidence import examinations, marks
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import deals, races, results, seats
from samedeal_server.features.evidence.mark_queries import earlier_attempts
from samedeal_server.features.evidence.rules import (
    EarlierAttempt,
    Sign,
    is_strong,
    least_score_examined,
    without_names,
)
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored

_BATCH_SIZE: Final = 20
_CLAIM: Final = timedelta(minutes=15)
"""Another node takes over a batch that has not been finished in this time."""
_LEAST_LOOK: Final = timedelta(seconds=10)
"""Attempts that begin closer together than this were played side by side."""

# Asked for a result by its player, SQLite would read all of that player's results.
_SEAT: Final = select(seats.c.number).filter_by(
    race_id=bindparam("race"), player_id=bindparam("player")
)
_NOT_QUEUED: Final = (
    select(results.c.id, results.c.player_id, results.c.ended_at)
    .join(players, players.c.id == results.c.player_id)
    .where(results.c.race_id == bindparam("race"), results.c.seat == _SEAT.scalar_subquery())
    .where(results.c.ranked, results.c.score >= bindparam("least_score"))
    .where(players.c.name_key.is_not(None))  # A deleted player's game may still end.
    .where(~exists().where(examinations.c.result_id == results.c.id))
)
_QUEUE: Final = insert(examinations).from_select(["result_id", "player_id", "due_at"], _NOT_QUEUED)

_IS_UNDECIDED: Final = examinations.c.flagged & ~examinations.c.confirmed
AWAITS_MODERATOR: Final = results.c.id.in_(select(examinations.c.result_id).where(_IS_UNDECIDED))
"""Matches the results that have strong evidence, and that no moderator has confirmed."""


class GameToExamine(Struct, frozen=True):
    result_id: int
    game: str
    deal: Deal
    packed_win: bytes
    record: bytes
    could_undo: bool
    earlier: list[EarlierAttempt]
    neighbours: int


class Finding(Struct, frozen=True):
    result_id: int
    signs: list[Sign]
    scouting: tuple[Sign, EarlierAttempt] | None


def queue_results(connection: Connection, stored: ResultsStored) -> None:
    """Queues each win, and each attempt that earned points for at least half of its cards."""
    wanted = (result for result in stored.results if result.won or result.config.challenge)
    _queue(connection, *((each.race_id, each.player_id, each.config.game) for each in wanted))


def queue_if_missed(connection: Connection, revised: ResultsRevised) -> None:
    if game := connection.scalar(select(races.c.game).filter_by(id=revised.race_id)):
        _queue(connection, (revised.race_id, revised.player_id, game))


def _queue(connection: Connection, *played: tuple[int | None, str, str]) -> None:
    if rows := [
        {"race": race_id, "player": player_id, "least_score": least_score_examined(GAMES[game])}
        for race_id, player_id, game in played
    ]:
        connection.execute(_QUEUE, rows)


def any_due(connection: Connection, now: datetime) -> bool:
    return bool(connection.scalar(select(exists().where(examinations.c.due_at <= now))))


def claim_due(connection: Connection, now: datetime) -> Sequence[int]:
    """Returns the ids of the results that have waited longest, and keeps other nodes off them."""
    due = select(examinations.c.result_id).where(examinations.c.due_at <= now)
    oldest = due.order_by(examinations.c.due_at).limit(_BATCH_SIZE)
    ids = connection.scalars(oldest.with_for_update(skip_locked=True)).all()
    claimed = update(examinations).where(examinations.c.result_id.in_(ids))
    connection.execute(claimed.values(due_at=now + _CLAIM))
    return ids


def game_to_examine(connection: Connection, result_id: int) -> GameToExamine:
    row = connection.execute(
        select(results, seats.c.record, deals.c.seed, deals.c.line)
        .add_columns(*races.c["allows_undo", "start_ms", "end_ms"])
        .select_from(results.join(seats).join(races).join(deals))
        .where(results.c.id == result_id)
    ).one()
    earlier: list[EarlierAttempt] = []
    neighbours = 0
    if row.challenge_id:
        began_at = row.ended_at - timedelta(milliseconds=row.end_ms - row.start_ms)
        earlier, neighbours = earlier_attempts(connection, row.race_id, began_at - _LEAST_LOOK)
    deal = Deal(seed=row.seed)
    return GameToExamine(
        result_id, row.game, deal, row.line, row.record, row.allows_undo, earlier, neighbours
    )


def store_findings(connection: Connection, findings: Sequence[Finding]) -> None:
    for finding in findings:
        sign, scout = finding.scouting or (None, None)
        connection.execute(
            update(examinations).filter_by(result_id=finding.result_id),
            {
                "due_at": None,
                "signs": msgspec.json.encode(finding.signs).decode(),
                "scout_sign": sign and msgspec.json.encode(sign).decode(),
                "scout_id": scout and scout.player_id,
                "flagged": is_strong([*finding.signs, *([sign] if sign else [])]),
            },
        )
    # Either player may have been deleted while the batch was examined.
    is_either = players.c.id.in_((examinations.c.player_id, examinations.c.scout_id))
    was_deleted = exists().where(is_either, players.c.name_key.is_(None))
    in_batch = examinations.c.result_id.in_([finding.result_id for finding in findings])
    _unname_scouts(connection, in_batch & was_deleted)


def discard_due(connection: Connection) -> None:
    connection.execute(delete(examinations).where(examinations.c.due_at.is_not(None)))


def signs_of(connection: Connection, result_ids: Collection[int]) -> dict[int, list[Sign]]:
    """Returns the signs of each of these results that has been examined, the weightiest first."""
    examined = select(examinations).where(examinations.c.signs.is_not(None))
    found = {}
    for row in connection.execute(examined.where(examinations.c.result_id.in_(result_ids))):
        signs = msgspec.json.decode(row.signs, type=list[Sign])
        if row.scout_sign:
            signs.append(msgspec.json.decode(row.scout_sign, type=Sign))
        found[row.result_id] = sorted(signs, key=lambda sign: -sign.weight)
    return found


def set_confirmed(connection: Connection, result_id: int, *, confirmed: bool) -> bool:
    """Notes a moderator's decision, which stands even if the evidence comes later.

    Returns whether that changed anything.
    """
    decided = update(examinations).filter_by(result_id=result_id, confirmed=not confirmed)
    return connection.execute(decided.values(confirmed=confirmed)).rowcount > 0


def forget_player(connection: Connection, deleted: PlayerDeleted) -> None:
    """Keeps what awaits a moderator, since a deleted player's results stay on the boards."""
    connection.execute(delete(marks).filter_by(player_id=deleted.player_id))
    is_own = examinations.c.player_id == deleted.player_id
    is_open = examinations.c.due_at.is_not(None) | _IS_UNDECIDED
    connection.execute(delete(examinations).where(is_own, ~is_open))
    _unname_scouts(connection, is_own | (examinations.c.scout_id == deleted.player_id))


def _unname_scouts(connection: Connection, which: ColumnElement[bool]) -> None:
    named = select(examinations).where(which, examinations.c.scout_id.is_not(None))
    for row in connection.execute(named).all():
        sign = without_names(msgspec.json.decode(row.scout_sign, type=Sign))
        connection.execute(
            update(examinations).filter_by(result_id=row.result_id),
            {"scout_id": None, "scout_sign": msgspec.json.encode(sign).decode()},
        )
