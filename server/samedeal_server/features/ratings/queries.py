"""Updates ratings from the results of races.

A race is rated once, in the transaction that finishes it or releases its winner. Striking the
winner afterwards only marks its changes as `reverted`, and a release removes the mark. The stored
`mu` includes reverted changes, which are subtracted when it is used, so no number of strikes and
releases can alter it. The whole numbers that players see always leave them out.
"""

from collections.abc import Collection, Iterable
from copy import copy
from datetime import datetime
from typing import Any, Final, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.rankings import rating_changes, ratings
from samedeal_server.features.accounts.queries import ClaimChanged
from samedeal_server.features.leaderboards.count_queries import OwnEntry, count_claim, move_entries
from samedeal_server.features.leaderboards.rules import Board
from samedeal_server.features.players.name_queries import IS_ACTIVE
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.ratings.rules import SEASONED_RACES, Skill, after_race, is_on_ladder
from samedeal_server.race.kinds import RATED_KINDS
from samedeal_server.race.standings import FORFEIT
from samedeal_server.rooms.store.result_hooks import PlacesStored, ResultsRevised
from samedeal_server.rooms.store.results import banned_among

_Key: TypeAlias = tuple[str, str]
"""A rating's key is its player and its game."""


class _Rating(Struct):
    mu: float = Skill().mu
    sigma: float = Skill().sigma
    rating: int = Skill().rating
    races: int = 0
    on_ladder: bool = False


_PLACED: Final = PreparedRead(
    select(*results.c["race_id", "player_id", "game", "rank_key", "place", "held_code"])
    .join(races, races.c.id == results.c.race_id)
    .where(one_of(races.c.id, "races"), races.c.kind.in_(RATED_KINDS), races.c.status == "finished")
    .order_by(results.c.player_id)
)
_CHANGES: Final = PreparedRead(
    select(rating_changes).where(one_of(rating_changes.c.race_id, "races"))
)
_LOCK_RATINGS: Final = PreparedRead(
    select(*ratings.c[("player_id", "game", *_Rating.__struct_fields__)])
    .where(one_of(ratings.c.player_id, "players"), one_of(ratings.c.game, "games"))
    .order_by(ratings.c.player_id, ratings.c.game)  # Rows are always locked in this order.
    .with_for_update()
)
_BY_RATING: Final = (
    select(*rating_changes.c["player_id", "game"])
    .where(one_of(rating_changes.c.player_id, "players"), one_of(rating_changes.c.game, "games"))
    .group_by(*rating_changes.c["player_id", "game"])
)
_REVERTED_MU: Final = PreparedRead(
    _BY_RATING.add_columns(func.sum(rating_changes.c.mu_change)).where(rating_changes.c.reverted)
)
_SEASONED_OPPONENTS: Final = PreparedRead(
    _BY_RATING.add_columns(func.count(rating_changes.c.opponent_id.distinct())).where(
        ~rating_changes.c.reverted, rating_changes.c.opponent_races >= SEASONED_RACES
    )
)
_ACTIVE: Final = PreparedRead(
    select(players.c.id).where(one_of(players.c.id, "players"), IS_ACTIVE)
)
_ADD_CHANGE: Final = insert(rating_changes)
_UPDATE: Final = update(ratings).filter_by(player_id=bindparam("player"), game=bindparam("in_game"))


def rate_finished(connection: Connection, finished: PlacesStored) -> None:
    if rated := [id_ for id_, config in finished.races.items() if config.kind in RATED_KINDS]:
        rate_races(connection, rated, finished.now)


def rate_revised(connection: Connection, revised: ResultsRevised) -> None:
    if revised.race_id is not None:
        rate_races(connection, [revised.race_id], revised.now)
    else:
        _settle_ladders(connection, revised.player_id)


def leave_ladders(connection: Connection, deleted: PlayerDeleted) -> None:
    _settle_ladders(connection, deleted.player_id)


def follow_claim(connection: Connection, changed: ClaimChanged) -> None:
    own = select(ratings).filter_by(player_id=changed.player_id, on_ladder=True)
    entries = [(Board(row.game, "ladder"), row.rating) for row in connection.execute(own)]
    count_claim(connection, entries, claimed=changed.claimed)


def rate_races(connection: Connection, race_ids: list[int], now: datetime) -> None:
    """Brings the ratings into line with the races' results, in order, unless they already are."""
    placed: dict[int, list[Row[Any]]] = {id_: [] for id_ in race_ids}
    for row in _PLACED.run(connection, {"races": race_ids}).all():
        placed[row.race_id].append(row)
    played = {id_: rows for id_, rows in placed.items() if any(r.rank_key != FORFEIT for r in rows)}
    if not played:
        return
    # A held loser still loses, or anyone could void a lost race by playing too fast.
    void = {id_ for id_, rows in played.items() if any(r.held_code and r.place == 1 for r in rows)}
    changes = _CHANGES.run(connection, {"races": list(played)}).all()
    if outdated := [change for change in changes if change.reverted != (change.race_id in void)]:
        _flip_reverted(connection, outdated)
    settled = void | {change.race_id for change in changes}
    if unrated := [rows for id_, rows in played.items() if id_ not in settled]:
        _add_changes(connection, unrated, now)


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
    if games := connection.scalars(select(ratings.c.game).filter_by(player_id=player_id)).all():
        stored = _lock_ratings(connection, [(player_id, game) for game in games])
        _store_ratings(connection, stored, _copies(stored, stored))


def _add_changes(connection: Connection, unrated: list[list[Row[Any]]], now: datetime) -> None:
    keys = [(row.player_id, row.game) for placed in unrated for row in placed]
    stored = _lock_ratings(connection, keys)
    current, reverted_mu = _copies(stored, keys), _by_key(connection, _REVERTED_MU, keys)
    rows = []
    for placed in unrated:
        pair = [(row.player_id, row.game) for row in placed]
        skills = [Skill(current[k].mu - reverted_mu.get(k, 0), current[k].sigma) for k in pair]
        after = after_race(skills, [row.place for row in placed])
        opponents = [(key[0], current[key].races) for key in reversed(pair)]
        for key, opponent, old, new in zip(pair, opponents, skills, after, strict=True):
            own, mu_change = current[key], new.mu - old.mu
            change = Skill(own.mu + mu_change).rating - Skill(own.mu).rating
            own.mu, own.sigma = own.mu + mu_change, new.sigma
            own.rating, own.races = own.rating + change, own.races + 1
            rows.append(
                {
                    "race_id": placed[0].race_id,
                    "player_id": key[0],
                    "game": key[1],
                    "opponent_id": opponent[0],
                    "opponent_races": opponent[1],
                    "mu_change": mu_change,
                    "rating": own.rating,
                    "change": change,
                    "rated_at": now,
                }
            )
    connection.execute(_ADD_CHANGE, rows)
    _store_ratings(connection, stored, current)


def _flip_reverted(connection: Connection, changes: list[Row[Any]]) -> None:
    """Reverts or restores changes. Later races keep their changes, and their ratings shift."""
    stored = _lock_ratings(connection, [(change.player_id, change.game) for change in changes])
    current = _copies(stored, stored)
    for change in changes:
        own, sign = current[change.player_id, change.game], 1 if change.reverted else -1
        own.rating, own.races = own.rating + sign * change.change, own.races + sign
        of_player = update(rating_changes).filter_by(player_id=change.player_id, game=change.game)
        connection.execute(of_player.filter_by(id=change.id).values(reverted=not change.reverted))
        later = of_player.where(rating_changes.c.id > change.id)
        connection.execute(later.values(rating=rating_changes.c.rating + sign * change.change))
    _store_ratings(connection, stored, current)


def _lock_ratings(connection: Connection, keys: Collection[_Key]) -> dict[_Key, _Rating]:
    """Returns those of the ratings that are stored, and locks them and all of the players."""
    asked = _parameters(keys)
    banned_among(connection, asked["players"])
    found = _LOCK_RATINGS.run(connection, asked).all()
    return {(player, game): _Rating(*values) for player, game, *values in found}


def _copies(stored: dict[_Key, _Rating], keys: Iterable[_Key]) -> dict[_Key, _Rating]:
    return {key: copy(stored[key]) if key in stored else _Rating() for key in keys}


def _store_ratings(
    connection: Connection, stored: dict[_Key, _Rating], current: dict[_Key, _Rating]
) -> None:
    """Stores the current ratings, and works out which of them are on their ladders."""
    opponents = _by_key(connection, _SEASONED_OPPONENTS, current)
    active = set(_ACTIVE.run(connection, _parameters(current)).scalars())
    changed, new = [], []
    for (player, game), own in current.items():
        has_earned = is_on_ladder(own.races, int(opponents.get((player, game), 0)))
        own.on_ladder = has_earned and player in active
        if (player, game) in stored:
            changed.append({"player": player, "in_game": game, **asdict(own)})
        else:
            new.append({"player_id": player, "game": game, **asdict(own)})
    if changed:
        connection.execute(_UPDATE, changed)
    if new:
        connection.execute(insert(ratings), new)
    before = {key: stored[key] for key in current if key in stored}
    move_entries(connection, _entries(before), _entries(current))


def _entries(some: dict[_Key, _Rating]) -> list[OwnEntry]:
    return [
        (player, Board(game, "ladder"), own.rating)
        for (player, game), own in some.items()
        if own.on_ladder
    ]


def _by_key(
    connection: Connection, read: PreparedRead, keys: Collection[_Key]
) -> dict[_Key, float]:
    found = read.run(connection, _parameters(keys)).all()
    return {(player, game): value for player, game, value in found}


def _parameters(keys: Collection[_Key]) -> dict[str, list[str]]:
    return {"players": list({key[0] for key in keys}), "games": list({key[1] for key in keys})}
