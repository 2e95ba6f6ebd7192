"""Writing ratings. A race moves them once, in the transaction that finishes or releases it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from samedeal_server.race.ratings import SEASONED_RACES, Skill, after_race, is_on_ladder
from samedeal_server.race.standings import FORFEIT
from samedeal_server.storage.tables import players, races, rating_changes, ratings, results


def rate_race(connection: Connection, race_id: int, now: datetime) -> None:
    """Does nothing unless the race is rated, finished, not yet counted, and has no held result."""
    is_counted = exists().where(rating_changes.c.race_id == race_id)
    placed = connection.execute(
        select(results)
        .join(races, races.c.id == results.c.race_id)
        .where(races.c.id == race_id, races.c.rated, races.c.status == "finished", ~is_counted)
        .order_by(results.c.player_id)  # the order in which rows are locked
    ).all()
    if any(row.held for row in placed) or all(row.rank_key == FORFEIT for row in placed):
        return
    before = [_locked_rating(connection, row.game, row.player_id) for row in placed]
    after = after_race([Skill(row.mu, row.sigma) for row in before], [row.place for row in placed])
    for own, opponent, skill in zip(before, before[::-1], after, strict=True):
        connection.execute(
            insert(rating_changes),
            {
                "race_id": race_id,
                "player_id": own.player_id,
                "game": own.game,
                "opponent_id": opponent.player_id,
                "opponent_races": opponent.races,
                "mu_change": skill.mu - own.mu,
                "rating": skill.rating,
                "change": skill.rating - own.rating,
                "rated_at": now,
            },
        )
        _store(connection, own, skill, own.races + 1)


def unrate_race(connection: Connection, race_id: int) -> None:
    """Takes back what the race gave and took. Later races keep the changes that they made."""
    changes: Sequence[Row[Any]] = connection.execute(
        delete(rating_changes).filter_by(race_id=race_id).returning(rating_changes)
    ).all()
    for change in sorted(changes, key=lambda change: change.player_id):
        own = _locked_rating(connection, change.game, change.player_id)
        _store(connection, own, Skill(own.mu - change.mu_change, own.sigma), own.races - 1)


def current_rating(connection: Connection, game: str, player_id: str) -> int:
    rating = connection.scalar(select(ratings.c.rating).filter_by(game=game, player_id=player_id))
    return Skill().rating if rating is None else int(rating)


def _locked_rating(connection: Connection, game: str, player_id: str) -> Row[Any]:
    key, new = {"game": game, "player_id": player_id}, Skill()
    stored = connection.execute(select(ratings).filter_by(**key).with_for_update()).one_or_none()
    if stored:
        return stored
    first = {"mu": new.mu, "sigma": new.sigma, "rating": new.rating, "races": 0, "on_ladder": False}
    return connection.execute(insert(ratings).values(key | first).returning(ratings)).one()


def _store(connection: Connection, own: Row[Any], skill: Skill, races_played: int) -> None:
    key = {"game": own.game, "player_id": own.player_id}
    opponents = connection.execute(
        select(func.count(rating_changes.c.opponent_id.distinct()))
        .filter_by(**key)
        .where(rating_changes.c.opponent_races >= SEASONED_RACES)
    ).scalar_one()
    still_exists = bool(connection.scalar(select(players.c.name_key).filter_by(id=own.player_id)))
    connection.execute(
        update(ratings)
        .filter_by(**key)
        .values(mu=skill.mu, sigma=skill.sigma, rating=skill.rating, races=races_played)
        .values(on_ladder=is_on_ladder(races_played, opponents) and still_exists)
    )
