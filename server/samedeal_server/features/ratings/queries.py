"""Updates ratings from the results of races.

A race is rated once, in the transaction that finishes it or releases its winner. Striking the
winner afterwards only marks its changes as `reverted`, and a release removes the mark. The stored
`mu` includes reverted changes, which are subtracted when it is used, so no number of strikes and
releases can alter it. The whole numbers that players see always leave them out.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, func, insert, select, update

from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.rankings import rating_changes, ratings
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.leaderboards.count_queries import Entry, count_claim, move_entries
from samedeal_server.features.leaderboards.rules import Board
from samedeal_server.features.players.name_queries import IS_ACTIVE
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.ratings.rules import SEASONED_RACES, Skill, after_race, is_on_ladder
from samedeal_server.race.kinds import RATED_KINDS
from samedeal_server.race.standings import FORFEIT
from samedeal_server.rooms.store.result_hooks import PlacesStored, ResultsRevised
from samedeal_server.rooms.store.results import held_by_ban


def rate_finished(connection: Connection, finished: PlacesStored) -> None:
    if finished.config.kind in RATED_KINDS:
        rate_race(connection, finished.race_id, finished.now)


def rate_revised(connection: Connection, revised: ResultsRevised) -> None:
    if revised.race_id is not None:
        rate_race(connection, revised.race_id, revised.now)
    else:
        _settle_ladders(connection, revised.player_id)


def leave_ladders(connection: Connection, deleted: PlayerDeleted) -> None:
    _settle_ladders(connection, deleted.player_id)


def follow_claim(connection: Connection, changed: ClaimChanged) -> None:
    own = connection.execute(select(ratings).filter_by(player_id=changed.player_id))
    entries = [entry for rating in own for entry in _entries(rating)]
    count_claim(connection, entries, claimed=changed.claimed)


def rate_race(connection: Connection, race_id: int, now: datetime) -> None:
    """Brings the ratings into line with a race's results. It does nothing if they already are."""
    placed = connection.execute(
        select(results)
        .join(races, races.c.id == results.c.race_id)
        .where(races.c.id == race_id, races.c.kind.in_(RATED_KINDS), races.c.status == "finished")
        .order_by(results.c.player_id)  # Rows are always locked in this order.
    ).all()
    if all(row.rank_key == FORFEIT for row in placed):
        return
    # A held loser still loses, or anyone could void a lost race by playing too fast.
    winner_is_held = any(row.held_code and row.place == 1 for row in placed)
    stored = select(rating_changes).filter_by(race_id=race_id).order_by(rating_changes.c.player_id)
    changes = connection.execute(stored).all()
    if not changes and not winner_is_held:
        _add_changes(connection, placed, now)
    for change in changes:
        if change.reverted != winner_is_held:
            _set_reverted(connection, change, reverted=winner_is_held)


def counts_for_ratings(connection: Connection, race_id: int) -> bool:
    counted = select(rating_changes.c.id).filter_by(race_id=race_id, reverted=False)
    return connection.scalar(counted) is not None


def current_rating(connection: Connection, game: str, player_id: str) -> int:
    return current_ratings(connection, game, [player_id])[player_id]


def current_ratings(connection: Connection, game: str, player_ids: list[str]) -> dict[str, int]:
    """Returns the players' ratings, in the order given."""
    rated = select(ratings.c.player_id, ratings.c.rating).filter_by(game=game)
    found = dict(connection.execute(rated.where(ratings.c.player_id.in_(player_ids))).all())
    return dict.fromkeys(player_ids, Skill().rating) | found


def _settle_ladders(connection: Connection, player_id: str) -> None:
    """Takes a banned or deleted player off the ladders, and puts an unbanned one back."""
    for own in connection.execute(select(ratings).filter_by(player_id=player_id)).all():
        _move_rating(connection, own, 0, 0)


def _entries(rating: Row[Any]) -> list[Entry]:
    return [(Board(rating.game, "ladder"), rating.rating)] if rating.on_ladder else []


def _add_changes(connection: Connection, placed: Sequence[Row[Any]], now: datetime) -> None:
    before = [_locked_rating(connection, row.game, row.player_id) for row in placed]
    skills = [Skill(own.mu - _reverted_mu(connection, own), own.sigma) for own in before]
    after = after_race(skills, [row.place for row in placed])
    for own, opponent, old, new in zip(before, before[::-1], skills, after, strict=True):
        mu_change = new.mu - old.mu
        change = Skill(own.mu + mu_change).rating - Skill(own.mu).rating
        connection.execute(
            insert(rating_changes),
            {
                "race_id": placed[0].race_id,
                "player_id": own.player_id,
                "game": own.game,
                "opponent_id": opponent.player_id,
                "opponent_races": opponent.races,
                "mu_change": mu_change,
                "rating": own.rating + change,
                "change": change,
                "rated_at": now,
            },
        )
        _move_rating(connection, own, change, 1, mu=own.mu + mu_change, sigma=new.sigma)


def _set_reverted(connection: Connection, change: Row[Any], *, reverted: bool) -> None:
    """Reverts or restores a change. Later races keep their changes, and their ratings shift."""
    own = _locked_rating(connection, change.game, change.player_id)
    sign = -1 if reverted else 1
    connection.execute(update(rating_changes).filter_by(id=change.id).values(reverted=reverted))
    later = update(rating_changes).where(_changes_of(own), rating_changes.c.id > change.id)
    connection.execute(later.values(rating=rating_changes.c.rating + sign * change.change))
    _move_rating(connection, own, sign * change.change, sign)


def _locked_rating(connection: Connection, game: str, player_id: str) -> Row[Any]:
    # A ban, a claim and a deletion lock the player, and so wait for this transaction.
    held_by_ban(connection, player_id)
    key, new = {"game": game, "player_id": player_id}, Skill()
    stored = connection.execute(select(ratings).filter_by(**key).with_for_update()).one_or_none()
    if stored:
        return stored
    first = {"mu": new.mu, "sigma": new.sigma, "rating": new.rating, "races": 0, "on_ladder": False}
    return connection.execute(insert(ratings).values(key | first).returning(ratings)).one()


def _changes_of(own: Row[Any]) -> ColumnElement[bool]:
    return and_(rating_changes.c.player_id == own.player_id, rating_changes.c.game == own.game)


def _reverted_mu(connection: Connection, own: Row[Any]) -> float:
    total = select(func.sum(rating_changes.c.mu_change))
    return connection.scalar(total.where(_changes_of(own), rating_changes.c.reverted)) or 0.0


def _move_rating(
    connection: Connection, own: Row[Any], change: int, more_races: int, **skill: float
) -> None:
    opponents = connection.execute(
        select(func.count(rating_changes.c.opponent_id.distinct()))
        .where(_changes_of(own), ~rating_changes.c.reverted)
        .where(rating_changes.c.opponent_races >= SEASONED_RACES)
    ).scalar_one()
    is_active = connection.execute(
        select(IS_ACTIVE).where(players.c.id == own.player_id)
    ).scalar_one()
    races_played = own.races + more_races
    moved = connection.execute(
        update(ratings)
        .filter_by(game=own.game, player_id=own.player_id)
        .values(rating=own.rating + change, races=races_played, **skill)
        .values(on_ladder=is_on_ladder(races_played, opponents) and is_active)
        .returning(ratings)
    ).one()
    move_entries(connection, own.player_id, _entries(own), _entries(moved))
