"""Finds a recorded run to race against, or a deal to race a bot on."""

import random
from typing import Final

from sqlalchemy import ColumnElement, Connection, func, select

from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import deals, races, results, seats
from samedeal_server.db.tables.rankings import ratings
from samedeal_server.features.deals.queries import stored_deal
from samedeal_server.features.ratings.queries import current_rating
from samedeal_server.features.ratings.rules import Skill
from samedeal_server.race.config import AssignedDeal
from samedeal_server.rooms.store.visibility import visible_to

_RECENT_RESULTS: Final = 20_000
_NEAREST: Final = 5


def run_near(connection: Connection, game: str, player_id: str) -> tuple[str, str] | None:
    """Returns the race's code and the winner of a recent win near this player's rating."""
    # PostgreSQL must see how few results are recent. Given a join, it would sort all players first.
    newest = connection.scalar(select(func.max(results.c.id))) or 0
    rated = select(ratings.c.rating).filter_by(player_id=results.c.player_id, game=game)
    their_rating = func.coalesce(rated.scalar_subquery(), Skill().rating)
    nearest = connection.execute(
        select(races.c.code, results.c.player_id)
        .select_from(results)
        .join(races, races.c.id == results.c.race_id)
        .join(deals, deals.c.id == races.c.deal_id)
        .join(players, players.c.id == results.c.player_id)
        .where(results.c.id > newest - _RECENT_RESULTS, results.c.game == game)
        .where(results.c.state == "won", results.c.ranked, results.c.held_code.is_(None))
        .where(races.c.status == "finished", players.c.banned_at.is_(None))
        .where(_is_open_and_new_to(player_id), visible_to(player_id))
        .order_by(func.abs(their_rating - current_rating(connection, game, player_id)))
        .order_by(results.c.id.desc())
        .limit(_NEAREST)
    ).all()
    if not nearest:
        return None
    code, winner = random.choice(nearest)
    return code, winner


def unplayed_open_deal(connection: Connection, game: str, player_id: str) -> AssignedDeal | None:
    row = connection.execute(
        select(deals)
        .where(deals.c.game == game, _is_open_and_new_to(player_id))
        .order_by(deals.c.id.desc())
        .limit(1)
    ).one_or_none()
    return None if row is None else stored_deal(row)


def _is_open_and_new_to(player_id: str) -> ColumnElement[bool]:
    """Matches open deals that the player has not played, either from the pool or by their seed."""
    own = races.alias()
    own_races = select(own.c.id).join(seats).where(seats.c.player_id == player_id)
    by_id = own_races.with_only_columns(own.c.deal_id).where(own.c.deal_id.is_not(None))
    # Asked for the races that have a seed, PostgreSQL would read every race to find them.
    by_seed = own_races.with_only_columns(func.coalesce(own.c.chosen_seed, "")).distinct()
    return (deals.c.state == "open") & deals.c.id.not_in(by_id) & deals.c.seed.not_in(by_seed)
