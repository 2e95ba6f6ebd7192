"""Stores the moderators' changes to the built-in blocklist."""

from datetime import datetime
from typing import Final, Literal, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.names import blocklist
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.features.players.name_queries import lock_names
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.words import MAX_WORD_LENGTH, shape, spans, whole

MAX_WORDS: Final = 5000

WordRule: TypeAlias = Literal["blocked", "allowed", "default"]
_ACTIONS: Final = {"blocked": "block_word", "allowed": "allow_word", "default": "reset_word"}


class ListedWord(Struct):
    word: str
    rule: WordRule
    changed_at: datetime


class ChangedWord(ListedWord):
    before: WordRule
    """Setting this rule again undoes the change."""


def listed_words(connection: Connection) -> list[ListedWord]:
    newest_first = select(blocklist).order_by(blocklist.c.changed_at.desc(), blocklist.c.spelling)
    rows = connection.execute(newest_first)
    return [ListedWord(row.word, _rule(row.allowed), row.changed_at) for row in rows]


def set_rule(
    connection: Connection, act: Act, typed: str, rule: WordRule, undoes: int | None = None
) -> ChangedWord:
    word = clean_name(typed, MAX_WORD_LENGTH)
    spelling = whole(word).spelling
    if rule == "blocked" and spelling not in {span.spelling for span in spans(word)}:
        message = f"{word!r} would match no name; block a word, or a phrase of up to 8 words"
        raise ApiError("bad_name", message)
    lock_names(connection)
    removal = delete(blocklist).filter_by(spelling=spelling).returning(blocklist.c.allowed)
    before = _rule(connection.scalar(removal))
    if rule != "default":
        if (
            connection.execute(select(func.count()).select_from(blocklist)).scalar_one()
            >= MAX_WORDS
        ):
            raise ApiError("limit_reached", f"the blocklist holds at most {MAX_WORDS} changes")
        row = {"spelling": spelling, "word": word, "shape": shape(word), "changed_at": act.now}
        connection.execute(insert(blocklist).values(**row, allowed=rule == "allowed"))
    elif before == "default":
        raise ApiError("not_found", f"no moderator has blocked or allowed {word!r}")
    subject = Subject("word", spelling, word)
    log_action(connection, act, _ACTIONS[rule], subject, {"before": before}, undoes)
    return ChangedWord(word, rule, act.now, before)


def _rule(allowed: bool | None) -> WordRule:
    if allowed is None:
        return "default"
    return "allowed" if allowed else "blocked"
