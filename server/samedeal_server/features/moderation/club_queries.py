"""An organiser's strikes, which count only in their club's own events and tournaments."""

from typing import Any, Final

from sqlalchemy import Connection, Row, exists, insert, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import club_events, event_deals
from samedeal_server.db.tables.moderation import club_strikes
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.tournaments import tournament_entries
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.clubs.member_queries import joined_club, organised_club
from samedeal_server.features.moderation.actions import lift_club_strike
from samedeal_server.features.moderation.limits import MAX_STRIKES_LISTED
from samedeal_server.features.moderation.log_queries import (
    latest_standing,
    lock_moderation,
    was_overruled,
)
from samedeal_server.features.moderation.message_queries import result_phrase, tell, with_reason
from samedeal_server.features.moderation.views import ClubStrike
from samedeal_server.features.reports.subject_queries import RESULTS, result_subject
from samedeal_server.features.tournaments.store.due import recount_race

_RESULTS: Final = (
    RESULTS.add_columns(event_deals.c.event_id, races.c.tournament_id)
    .add_columns(*club_strikes.c["line_id", "reason", "by_opponent", "made_at"])
    .outerjoin(event_deals, event_deals.c.challenge_id == results.c.challenge_id)
    .outerjoin(club_events, club_events.c.id == event_deals.c.event_id)
    .outerjoin(club_strikes, club_strikes.c.result_id == results.c.id)
)


def strike_in_club(
    connection: Connection, act: Act, club_id: str, code: str, player_id: str
) -> ClubStrike:
    result = _own_result(connection, act, club_id, code, player_id)
    subject = result_subject(result)
    if result.line_id or result.held_code == "struck":
        raise ApiError("already_decided", "that result is struck already")
    if _is_upheld(connection, subject):
        raise ApiError("already_decided", "a moderator has decided that this result counts")
    by_opponent = player_id != act.actor_id and _takes_part(connection, act.actor_id, result)
    if by_opponent and not act.reason:
        raise ApiError("bad_request", "you take part too, so give a reason that members can read")
    line_id = log_action(connection, act, "club_strike", subject)
    key = {"result_id": result.id, "club_id": club_id, "player_id": player_id, "line_id": line_id}
    why = {"reason": act.reason, "by_opponent": by_opponent, "made_at": act.now}
    connection.execute(insert(club_strikes), key | why)
    recount_race(connection, result.race_id, act.now)
    if player_id != act.actor_id:
        text = f"Your club's organiser struck {result_phrase(subject)} from the club's table."
        tell(connection, act, subject, line_id, with_reason(text, act))
    return _view(connection.execute(_RESULTS.where(results.c.id == result.id)).one())


def undo_in_club(connection: Connection, act: Act, club_id: str, code: str, player_id: str) -> None:
    result = _own_result(connection, act, club_id, code, player_id)
    if result.line_id is None:
        if result.held_code == "struck":
            raise ApiError(
                "not_moderator", "a moderator struck that result, so only one can undo it"
            )
        raise ApiError("already_decided", "that result is not struck")
    lift_club_strike(connection, act, result_subject(result), result.line_id)


def strikes_of(
    connection: Connection,
    club_id: str,
    viewer_id: str,
    event_id: str | None,
    tournament_id: str | None,
) -> list[ClubStrike]:
    joined_club(connection, club_id, viewer_id)
    struck = _RESULTS.where(club_strikes.c.club_id == club_id)
    if event_id:
        struck = struck.where(event_deals.c.event_id == event_id)
    if tournament_id:
        struck = struck.where(races.c.tournament_id == tournament_id)
    # The races of a deleted event are hidden from the club.
    shown = struck.where(event_deals.c.event_id.is_not(None) | races.c.tournament_id.is_not(None))
    newest = shown.order_by(club_strikes.c.line_id.desc()).limit(MAX_STRIKES_LISTED)
    return [_view(row) for row in connection.execute(newest)]


def _own_result(
    connection: Connection, act: Act, club_id: str, code: str, player_id: str
) -> Row[Any]:
    lock_moderation(connection)
    organised_club(connection, club_id, act.actor_id or "")
    in_tournament = (races.c.club_id == club_id) & (races.c.kind == "tournament")
    own = _RESULTS.where(in_tournament | (club_events.c.club_id == club_id))
    if row := connection.execute(
        own.where(races.c.code == code, players.c.id == player_id)
    ).first():
        return row
    raise ApiError("not_found", "none of this club's events and tournaments has that result")


def _is_upheld(connection: Connection, subject: Subject) -> bool:
    """Tells whether a moderator has released the result, or undone the club's strike of it."""
    decided = latest_standing(connection, subject, "strike", "release")
    return bool(decided and decided.action == "release") or was_overruled(connection, subject)


def _takes_part(connection: Connection, player_id: str | None, result: Row[Any]) -> bool:
    entered = exists().where(
        tournament_entries.c.tournament_id == result.tournament_id,
        tournament_entries.c.player_id == player_id,
    )
    attempted = exists().where(
        event_deals.c.event_id == result.event_id,
        races.c.challenge_id == event_deals.c.challenge_id,
        races.c.host_id == player_id,
    )
    return bool(connection.scalar(select(entered if result.tournament_id else attempted)))


def _view(row: Row[Any]) -> ClubStrike:
    why = row.reason, row.by_opponent, row.made_at
    return ClubStrike(row.code, row.player_id, row.name, *why, row.event_id, row.tournament_id)
