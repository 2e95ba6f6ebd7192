"""Making a race, and reading one back."""

from datetime import datetime
from itertools import count
from typing import Any, Final

from sqlalchemy import Connection, Row, bindparam, func, insert, select

from samedeal_server.game.deals import Deal
from samedeal_server.race.codes import new_code
from samedeal_server.race.players import Player
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.terms import Challenge, Dealing, Terms
from samedeal_server.storage.tables import challenges, deals, players, races, results, seats

_CODE_LENGTH: Final = 6

_next_round: Final = races.alias()
_RACE: Final = (
    select(
        races,
        deals.c.seed,
        deals.c.grade.label("deal_grade"),
        challenges.c.day,
        challenges.c.closes_at,
        challenges.c.par_ms,
        challenges.c.state.label("challenge_state"),
        _next_round.c.code.label("rematch"),
    )
    .outerjoin(deals, deals.c.id == races.c.deal_id)
    .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
    .outerjoin(
        _next_round,
        (_next_round.c.series_id == func.coalesce(races.c.series_id, races.c.id))
        & (_next_round.c.round == races.c.round + 1),
    )
    .where(races.c.code == bindparam("code"))
)
_SEATS: Final = (
    select(seats, players.c.name, results.c.state, results.c.held)
    .join(players, players.c.id == seats.c.player_id)
    .outerjoin(results, (results.c.race_id == seats.c.race_id) & (results.c.seat == seats.c.number))
    .where(seats.c.race_id == bindparam("race"))
    .order_by(seats.c.number)
)
_ID_BY_CODE: Final = select(races.c.id).where(races.c.code == bindparam("code"))


def add_race(
    connection: Connection, terms: Terms, dealing: Dealing | None, due_ms: int, now: datetime
) -> str:
    """Returns its code. `dealing` is for a deal that is settled before the start."""
    chosen = dealing.deal if dealing and dealing.pool_id is None else None
    code = _unused_code(connection)
    connection.execute(
        insert(races),
        {
            "code": code,
            "game": terms.game,
            "host_id": terms.host,
            "seats": terms.seats,
            "time_limit": terms.time_limit,
            "grade": terms.grade,
            "challenge_id": terms.challenge and terms.challenge.id,
            "series_id": terms.series,
            "round": terms.round,
            "deal_id": dealing and dealing.pool_id,
            "chosen_number": chosen and chosen.number,
            "chosen_seed": chosen and chosen.seed,
            "status": "lobby",
            "sealed": chosen is None,
            "ranked": dealing is None or dealing.fresh,
            "due_ms": due_ms,
            "created_at": now,
        },
    )
    return code


def find_or_add_race(
    connection: Connection, terms: Terms, dealing: Dealing | None, due_ms: int, now: datetime
) -> tuple[str, bool]:
    """There is one attempt per player and challenge, and one race per round of a series.

    Returns the race's code and whether it is new.
    """
    code = None
    if terms.challenge:
        code = find_race(connection, host_id=terms.host, challenge_id=terms.challenge.id)
    elif terms.series:
        code = find_race(connection, series_id=terms.series, round=terms.round)
    if code:
        return code, False
    return add_race(connection, terms, dealing, due_ms, now), True


def find_race(connection: Connection, **columns: object) -> str | None:
    """Its code."""
    return connection.scalar(select(races.c.code).filter_by(**columns))


def load_race(connection: Connection, code: str) -> Race | None:
    """A started race comes back in its countdown, and `advance` takes it from there."""
    row = connection.execute(_RACE, {"code": code}).one_or_none()
    if row is None:
        return None
    race = Race(
        id=row.id,
        code=row.code,
        terms=_terms(row),
        due_ms=row.due_ms or 0,
        status="countdown" if row.status == "started" else row.status,
        dealing=_dealing(row),
        sealed=row.challenge_state != "archived" if row.challenge_id else row.sealed,
        ranked=row.ranked,
        start_ms=row.start_ms or 0,
        end_ms=row.end_ms or 0,
        rematch=row.rematch,
    )
    for stored in connection.execute(_SEATS, {"race": row.id}):
        race.seats[stored.player_id] = Seat(
            number=stored.number,
            player=Player(stored.player_id, stored.name),
            state=stored.state or ("waiting" if race.status == "lobby" else "ready"),
            record=bytearray(stored.record),
            folded=len(stored.record),
            held=stored.held,
        )
    if race.status != "lobby":
        race.score_seats()
    return race


def due_races(connection: Connection, clock_ms: int, limit: int) -> list[str]:
    """The codes of lobbies that may lapse and of races whose time is up."""
    due = select(races.c.code).where(races.c.due_ms <= clock_ms).order_by(races.c.due_ms)
    return list(connection.scalars(due.limit(limit)))


def _unused_code(connection: Connection) -> str:
    # Codes are never reused, so on a very large server they grow longer.
    codes = (new_code(_CODE_LENGTH + tries // 4) for tries in count())
    return next(code for code in codes if not connection.scalar(_ID_BY_CODE, {"code": code}))


def _terms(row: Row[Any]) -> Terms:
    challenge = None
    if row.challenge_id:
        challenge = Challenge(row.challenge_id, row.day, row.closes_at, row.par_ms)
    return Terms(
        game=row.game,
        host=row.host_id,
        seats=row.seats,
        time_limit=row.time_limit,
        grade=row.grade,
        challenge=challenge,
        series=row.series_id,
        round=row.round,
    )


def _dealing(row: Row[Any]) -> Dealing | None:
    if row.deal_id:
        return Dealing(Deal(seed=row.seed), row.deal_id, row.deal_grade, fresh=row.ranked)
    if row.chosen_number or row.chosen_seed:
        return Dealing(Deal(row.chosen_number, row.chosen_seed))
    return None
