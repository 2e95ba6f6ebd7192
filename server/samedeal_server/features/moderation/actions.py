"""Takes and undoes actions. The console and the command line both come through here.

An action is one transaction, which makes the change, logs it with what is needed to undo it, closes
the reports that it answers, and tells the player.
"""

from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.hooks import Hooks
from samedeal_server.db.tables.moderation import club_strikes, dismissed_results, reports
from samedeal_server.db.tables.names import taken_names
from samedeal_server.db.tables.tournaments import tournament_rulings
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.blocklist.queries import set_rule
from samedeal_server.features.evidence.queries import set_confirmed
from samedeal_server.features.moderation import log_queries
from samedeal_server.features.moderation.case_queries import seen_subject
from samedeal_server.features.moderation.conflict_queries import Conflicts, refuse_conflict
from samedeal_server.features.moderation.message_queries import (
    remove_message,
    result_phrase,
    tell,
    with_reason,
)
from samedeal_server.features.moderation.player_queries import player_row, set_banned
from samedeal_server.features.moderation.rename_queries import new_name, set_name
from samedeal_server.features.moderation.result_queries import (
    flagged_among,
    set_hold,
    undecided_among,
)
from samedeal_server.features.moderation.views import CaseAction, LogLine
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.taken_queries import give_back, take_away
from samedeal_server.features.reports.queries import close_reports, is_open_about, reopen_reports
from samedeal_server.features.reports.subject_queries import existing_result, existing_subject
from samedeal_server.features.tournaments.store.bans import readmit, tournaments_in_play
from samedeal_server.features.tournaments.store.due import recount_race
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Hold
from samedeal_server.rooms.store.results import stored_hold


class AlreadySo(ApiError):
    """The action would change nothing. To the command line, that is a success."""

    def __init__(self, message: str) -> None:
        super().__init__("already_decided", message)


def take_action(
    connection: Connection,
    hooks: Hooks,
    act: Act,
    action: CaseAction,
    kind: str,
    subject_id: str,
    *,
    name: str | None = None,
    version: int | None = None,
) -> LogLine:
    """Takes the action. With a `version`, it refuses if anyone has acted on the case since."""
    log_queries.lock_moderation(connection)
    subject = seen_subject(connection, act.actor_id, kind, subject_id)
    refuse_conflict(connection, act.actor_id, action, subject)
    if kind == "result" and action in ("rename", "ban", "unban"):
        subject = existing_subject(connection, "player", subject.player_id or "")
    last = log_queries.latest_line(connection, subject)
    if last and version is not None and last.id > version:
        message = f"someone has acted on this meanwhile: {log_queries.described(last)}"
        raise ApiError("already_decided", message)
    actor = _Actor(connection, hooks, act)
    match action, subject.kind:
        case "rename", _:
            line_id = actor.rename(subject, name)
        case (("ban" | "unban"), "player"):
            line_id = actor.set_banned(subject, banned=action == "ban")
        case "strike", "result":
            line_id = actor.strike(subject)
        case "release", "result":
            line_id = actor.release(subject)
        case "dismiss", _:
            line_id = actor.dismiss(subject)
        case _:
            raise ApiError("bad_request", f"you cannot {action} a {kind}")
    return log_queries.shown_line(connection, line_id, act.actor_id)


def undo_action(connection: Connection, hooks: Hooks, act: Act, line_id: int) -> LogLine:
    """Restores what the line's action changed, and opens again the reports that it closed."""
    log_queries.lock_moderation(connection)
    line = log_queries.line_row(connection, line_id, act.actor_id)
    subject = log_queries.subject_to_restore(connection, line, act.actor_id)
    undone_by = _Actor(connection, hooks, act).undo(line, subject)
    return log_queries.shown_line(connection, undone_by, act.actor_id)


def lift_club_strike(connection: Connection, act: Act, subject: Subject, line_id: int) -> int:
    """Lets the result count in its club again, and returns the id of the new line."""
    result = existing_result(connection, subject.id)
    connection.execute(delete(club_strikes).filter_by(result_id=result.id))
    recount_race(connection, result.race_id, act.now)
    text = f"The club's strike of {result_phrase(subject)} has been undone."
    return _log_undo(connection, act, subject, line_id, "club_strike", text)


@dataclass(frozen=True)
class _Actor:
    """Each method returns the id of the line that it adds to the log."""

    connection: Connection
    hooks: Hooks
    act: Act

    def rename(self, subject: Subject, typed: str | None) -> int:
        connection, now = self.connection, self.act.now
        name = new_name(connection, subject, typed)
        if name == subject.name:
            raise AlreadySo(f"the name is {name!r} already")
        set_name(connection, subject, name, now)
        taken = select(taken_names).filter_by(holder_id=subject.id, name=name)
        change = {"new_name": name, "was_taken": connection.execute(taken).first() is not None}
        give_back(connection, name, subject.id)
        if name_keys(name).name_key != name_keys(subject.name).name_key:
            take_away(connection, subject.name, subject.id, now)
        whose = "your name" if subject.kind == "player" else f"the name of your {subject.kind}"
        text = f"A moderator changed {whose} from “{subject.name}” to “{name}”."
        return self._log("rename", subject, change, with_reason(text, self.act))

    def set_banned(self, subject: Subject, *, banned: bool) -> int:
        if banned == bool(player_row(self.connection, subject.id).banned_at):
            raise AlreadySo(f"{subject.name} is {'banned already' if banned else 'not banned'}")
        change = {"tournaments": tournaments_in_play(self.connection, subject.id)}
        self._store_ban(subject, banned=banned)
        action = "ban" if banned else "unban"
        line_id = log_action(self.connection, self.act, action, subject, change)
        if banned:
            for each in subject, *self._reported_results(subject):
                close_reports(self.connection, self._answered(each), line_id)
        return line_id

    def strike(self, subject: Subject) -> int:
        result = existing_result(self.connection, subject.id)
        hold = Hold("struck", reason=self.act.reason, by_moderator=self.act.role == "moderator")
        if (before := stored_hold(result)) == hold:
            raise AlreadySo("that result is struck already")
        set_hold(self.connection, self.hooks, result, hold, self.act.now)
        text = f"A moderator struck {result_phrase(subject)}, so it no longer counts."
        return self._log("strike", subject, {"hold": before}, with_reason(text, self.act))

    def release(self, subject: Subject) -> int:
        result = existing_result(self.connection, subject.id)
        if result.held_code == "banned":
            raise ApiError("bad_request", "that result is held by a ban; unban its player")
        if not (result.held_code or flagged_among(self.connection, [result.id])):
            message = "that result is not held, and no evidence awaits a decision"
            raise ApiError("already_decided", message)
        set_hold(self.connection, self.hooks, result, None, self.act.now)
        confirmed = set_confirmed(self.connection, result.id, confirmed=True)
        change = {"hold": stored_hold(result), "confirmed": confirmed}
        # A player whose result was only flagged never knew of it.
        text = result.held_code and f"A moderator confirmed {result_phrase(subject)}, so it counts."
        return self._log("release", subject, change, text)

    def dismiss(self, subject: Subject) -> int:
        connection, left_queue = self.connection, False
        if subject.kind == "result":
            result = existing_result(connection, subject.id)
            if left_queue := bool(undecided_among(connection, [result.id])):
                connection.execute(insert(dismissed_results), {"result_id": result.id})
        line_id = log_action(connection, self.act, "dismiss", subject, {"left_queue": left_queue})
        if not (close_reports(connection, self._answered(subject), line_id) or left_queue):
            raise ApiError("already_decided", f"that {subject.kind} is not in the queue")
        return line_id

    def undo(self, line: Row[Any], subject: Subject) -> int:
        connection, now, text = self.connection, self.act.now, None
        match line.action:
            case "rename":
                give_back(connection, line.name, subject.id)
                set_name(connection, subject, line.name, now)
                if line.change["was_taken"]:
                    take_away(connection, subject.name, subject.id, now)
                text = f"A moderator gave back the name “{line.name}”."
            case "ban" | "unban":
                self._store_ban(subject, banned=line.action == "unban")
            case "strike" | "release":
                result = existing_result(connection, subject.id)
                hold = msgspec.convert(line.change["hold"], Hold | None)
                set_hold(connection, self.hooks, result, hold, now)
                if line.change.get("confirmed"):
                    set_confirmed(connection, result.id, confirmed=False)
                if hold or line.action == "strike":
                    text = f"A moderator undid the {line.action} of {result_phrase(subject)}."
            case "dismiss" if line.change["left_queue"]:
                result = existing_result(connection, subject.id)
                connection.execute(delete(dismissed_results).filter_by(result_id=result.id))
            case "block_word" | "allow_word" | "reset_word":
                set_rule(connection, self.act, line.name, line.change["before"], line.id)
                return log_queries.versions_of(connection, [subject])[subject]
            case "tournament_strike":
                race_id = existing_result(connection, subject.id).race_id
                key = {"race_id": race_id, "player_id": subject.player_id}
                connection.execute(delete(tournament_rulings).filter_by(**key))
                recount_race(connection, race_id, now)
            case "club_strike":
                return lift_club_strike(connection, self.act, subject, line.id)
        reopen_reports(connection, line.id)
        return _log_undo(connection, self.act, subject, line.id, line.action, text)

    def _reported_results(self, player: Subject) -> list[Subject]:
        """Returns those of the player's reported results that the actor may judge."""
        reported = select(reports.c.subject).filter_by(player_id=player.id, kind="result")
        ids = self.connection.scalars(reported.filter_by(closed_by=None).distinct())
        results = [Subject("result", each, player.name, player.id) for each in ids]
        conflicts = Conflicts(self.connection, self.act.actor_id, results)
        return [each for each in results if not conflicts.why_not("dismiss", each)]

    def _answered(self, subject: Subject) -> ColumnElement[bool]:
        """Matches the subject's open reports, but for those made while the actor organised it."""
        return is_open_about(subject) & (reports.c.player_id != (self.act.actor_id or ""))

    def _store_ban(self, subject: Subject, *, banned: bool) -> None:
        set_banned(self.connection, self.hooks, subject.id, self.act.now, banned=banned)
        if not banned:
            ban = log_queries.latest_standing(self.connection, subject, "ban")
            was_in = ban.change["tournaments"] if ban else ()
            readmit(self.connection, Player(subject.id, subject.name), was_in, self.act.now)

    def _log(
        self, action: CaseAction, subject: Subject, change: dict[str, Any], text: str | None
    ) -> int:
        line_id = log_action(self.connection, self.act, action, subject, change)
        close_reports(self.connection, self._answered(subject), line_id)
        if text:
            tell(self.connection, self.act, subject, line_id, text)
        return line_id


def _log_undo(
    connection: Connection, act: Act, subject: Subject, line_id: int, action: str, text: str | None
) -> int:
    """Logs an undo. A player who has not yet read of the action hears of neither."""
    undone_by = log_action(connection, act, "undo", subject, {"undone_action": action}, line_id)
    if text and not remove_message(connection, subject.player_id or "", line_id):
        tell(connection, act, subject, undone_by, text)
    return undone_by
