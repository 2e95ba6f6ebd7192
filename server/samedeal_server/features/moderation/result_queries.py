"""Finds, strikes and releases results. A result is off every board while it is held."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Row, exists, func, or_, select, true, update

from samedeal_input import clean_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.moderation import dismissed_results
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.features.evidence.queries import AWAITS_MODERATOR
from samedeal_server.features.moderation.player_queries import named_player
from samedeal_server.features.reports.subject_queries import RESULTS
from samedeal_server.race.kinds import RATED_KINDS
from samedeal_server.race.standings import Hold
from samedeal_server.rooms.store.notices import ResultJudged, post_notice
from samedeal_server.rooms.store.result_hooks import ResultsRevised
from samedeal_server.rooms.store.results import held_by_ban, hold_columns, lock_result

_URGENT_KINDS: Final = ("daily", "event", "tournament", *RATED_KINDS)
"""A result of these kinds changes other players' places or ratings."""
# With a condition on the joined players, SQLite would read the results of each of them.
_BANNED: Final = select(players.c.id).where(players.c.banned_at.is_not(None)).correlate(None)
_IS_OPEN: Final = results.c.player_id.not_in(_BANNED) & ~exists().where(
    dismissed_results.c.result_id == results.c.id
)
_UNDECIDED: Final = (
    results.c.held_code.in_(("too_fast", "unconfirmed")) & results.c.held_code.is_not(None),
    results.c.held_code.is_(None) & AWAITS_MODERATOR,
)
"""These match what fair play holds, and what counts despite strong evidence. Each has an index."""
IS_UNDECIDED: Final = _IS_OPEN & or_(*_UNDECIDED)
_ANY: Final = true()


def held_results(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    held = RESULTS.where(results.c.held_code != "banned").order_by(results.c.id.desc())
    return connection.execute(held.limit(limit)).all()


def undecided_results(
    connection: Connection, limit: int, which: ColumnElement[bool] = _ANY
) -> list[Row[Any]]:
    """Returns the results that await a decision: the urgent kinds, then the rest, newest first."""
    order = races.c.kind.not_in(_URGENT_KINDS), results.c.id.desc()
    first = RESULTS.where(_IS_OPEN, which).order_by(*order).limit(limit)
    rows = [row for condition in _UNDECIDED for row in connection.execute(first.where(condition))]
    rows.sort(key=lambda row: (row.kind not in _URGENT_KINDS, -row.id))
    return rows[:limit]


def count_undecided(connection: Connection, which: ColumnElement[bool]) -> int:
    counted = select(func.count()).select_from(results).where(_IS_OPEN, which)
    return sum(connection.execute(counted.where(each)).scalar_one() for each in _UNDECIDED)


def undecided_among(connection: Connection, result_ids: Collection[int]) -> set[int]:
    undecided = select(results.c.id).where(IS_UNDECIDED)
    return set(connection.scalars(undecided.where(results.c.id.in_(result_ids))))


def flagged_among(connection: Connection, result_ids: Collection[int]) -> set[int]:
    flagged = select(results.c.id).where(results.c.id.in_(result_ids), AWAITS_MODERATOR)
    return set(connection.scalars(flagged))


def find_result(connection: Connection, typed_code: str, typed_player: str | None) -> Row[Any]:
    """Returns a row of `RESULTS`."""
    code = clean_code(typed_code)
    of_race = RESULTS.where(races.c.code == code)
    if typed_player is not None:
        of_race = of_race.where(results.c.player_id == named_player(connection, typed_player).id)
    found = connection.execute(of_race).all()
    if not found:
        whose = "" if typed_player is None else f" for {typed_player!r}"
        raise ApiError("not_found", f"no race with the code {code!r} has a result{whose}")
    if len(found) > 1:
        listed = ", ".join(f"{row.player_id} ({row.name})" for row in found)
        raise ApiError("bad_request", f"say whose result in {code}: {listed}")
    return found[0]


def set_hold(
    connection: Connection, hooks: Hooks, result: Row[Any], hold: Hold | None, now: datetime
) -> None:
    """Stores the hold. Whether a ban holds the result instead depends on its player today."""
    lock_result(connection, result)
    in_challenge = result.challenge_id is not None
    if hold is None or hold.code == "banned":
        hold = held_by_ban(connection, result.player_id) if in_challenge else None
    connection.execute(update(results).filter_by(id=result.id).values(hold_columns(hold)))
    hooks.run(connection, ResultsRevised(result.player_id, result.race_id, in_challenge, now))
    post_notice(connection, ResultJudged(result.code, result.player_id, hold))
