"""Reads what a preview shows, as a signed-out visitor may see it. No room is loaded."""

from sqlalchemy import Connection, exists, select

from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.features.ghosts.service import recorded_run
from samedeal_server.features.previews import rules
from samedeal_server.features.previews.rules import Preview
from samedeal_server.features.tournaments.views import Tournament
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.race.views import race_view
from samedeal_server.rooms.store.races import load_races
from samedeal_server.rooms.store.visibility import may_see


def race_preview(connection: Connection, code: str, page: str | None) -> Preview | None:
    race = _public_race(connection, code)
    if race is None:
        return None
    view = race_view(race)
    host = _in_good_standing(connection, view.host) if view.host else None
    if _any_banned(connection, [view.host, *race.seats]):
        return None
    return rules.of_race(view, host, page)


def run_preview(connection: Connection, code: str, player_id: str) -> Preview | None:
    race = _public_race(connection, code)
    if race is None or _in_good_standing(connection, player_id) is None:
        return None
    return rules.of_run(race.rules, recorded_run(race, player_id).standing(None))


def tournament_preview(connection: Connection, tournament: Tournament) -> Preview | None:
    named = [tournament.organiser.id, *(each.player for each in tournament.podium)]
    return None if _any_banned(connection, named) else rules.of_tournament(tournament)


def player_preview(connection: Connection, player_id: str, site_name: str) -> Preview | None:
    player = _in_good_standing(connection, player_id)
    return None if player is None else rules.of_player(player, site_name)


def _any_banned(connection: Connection, player_ids: list[str]) -> bool:
    is_banned = exists().where(players.c.id.in_(player_ids), players.c.banned_at.is_not(None))
    return bool(connection.scalar(select(is_banned)))


def _public_race(connection: Connection, code: str) -> Race | None:
    [race] = load_races(connection, [code])
    return race if race and may_see(connection, race.id, None) else None


def _in_good_standing(connection: Connection, player_id: str) -> Player | None:
    """Returns None for a banned player, whose name may be why they were banned."""
    found = select(*PLAYER_COLUMNS).filter_by(id=player_id, banned_at=None)
    row = connection.execute(found).first()
    return Player(*row) if row else None
