"""Tells players of decisions about them. A message never says who decided."""

from sqlalchemy import Connection, delete, insert, select

from samedeal_server.db.tables.moderation import decision_messages
from samedeal_server.features.audit.queries import Act, Subject
from samedeal_server.features.moderation.limits import MAX_MESSAGES_LISTED
from samedeal_server.features.moderation.player_queries import player_row
from samedeal_server.features.moderation.views import DecisionMessage
from samedeal_server.features.presence.queries import notify
from samedeal_server.features.reports.subject_queries import race_code


def tell(connection: Connection, act: Act, subject: Subject, line_id: int, text: str) -> None:
    player = player_row(connection, subject.player_id)
    if player.name_key is not None:  # Nothing is kept for a deleted player.
        row = {"line_id": line_id, "player_id": player.id, "text": text, "made_at": act.now}
        connection.execute(insert(decision_messages), row)
        notify(connection, [player.id], "messages")


def with_reason(text: str, act: Act) -> str:
    return f"{text} Reason: {act.reason}" if act.reason else text


def result_phrase(result: Subject) -> str:
    return f"your result in race {race_code(result.id)}"


def unread_messages(connection: Connection, player_id: str) -> list[DecisionMessage]:
    own = select(*decision_messages.c["line_id", "text", "made_at"]).filter_by(player_id=player_id)
    oldest = own.order_by(decision_messages.c.line_id).limit(MAX_MESSAGES_LISTED)
    return [DecisionMessage(*row) for row in connection.execute(oldest)]


def remove_message(connection: Connection, player_id: str, line_id: int) -> bool:
    """Returns whether it was still unread."""
    own = delete(decision_messages).filter_by(player_id=player_id, line_id=line_id)
    if was_unread := connection.execute(own).rowcount > 0:
        notify(connection, [player_id], "messages")
    return was_unread
