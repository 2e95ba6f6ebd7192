"""The first schema's flags become kinds, and its sentences become codes that read the same."""

from contextlib import closing

import pytest
from sqlalchemy import text

from samedeal_server.db.database import Database
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.races import results
from samedeal_server.rooms.store.results import stored_standing

HELD = [
    ("the player is banned", "banned"),
    ("struck by the operator", "struck"),
    ("struck by the operator: 12 moves in a row: 100% by a program", "struck"),
    (
        "87 moves in 1.2 seconds is faster than a person can play, so this result is held off "
        "the leaderboards",
        "too_fast",
    ),
]


@pytest.fixture
def database(old_database):
    with closing(Database(old_database)) as database:
        yield database


def test_each_sentence_becomes_its_code_and_reads_the_same(database):
    with database.transaction(writes=True) as connection:
        ids = connection.scalars(text("SELECT id FROM results ORDER BY id LIMIT 4")).all()
        held = text("UPDATE results SET held = :held, time_ms = 1234 WHERE id = :id")
        for id_, (sentence, _) in zip(ids, HELD, strict=True):
            connection.execute(held, {"held": sentence, "id": id_})
    migrate(database)
    with database.transaction(writes=False) as connection:
        rows = connection.execute(results.select().order_by(results.c.id).limit(4))
        standings = [stored_standing(row, "North", None) for row in rows]
    assert [(standing.held, standing.held_code) for standing in standings] == HELD


def test_each_race_gets_the_kind_that_its_flags_stood_for(database):
    flags = text(
        "SELECT rated, against_ghost, challenge_id IS NOT NULL, day IS NOT NULL, seats = 1 "
        "FROM races LEFT JOIN challenges ON challenges.id = challenge_id ORDER BY races.id"
    )
    with database.transaction(writes=False) as connection:
        before = [tuple(map(bool, row)) for row in connection.execute(flags)]
    migrate(database)
    with database.transaction(writes=False) as connection:
        after = connection.execute(text("SELECT kind, last_call FROM races ORDER BY id")).all()
    assert set(zip(before, map(tuple, after), strict=True)) == {
        ((False, False, False, False, False), ("friendly", None)),
        ((False, False, False, False, True), ("practice", None)),
        ((False, False, True, False, True), ("event", None)),
        ((False, False, True, True, True), ("daily", None)),
        ((False, True, False, False, False), ("ghost", None)),
        ((True, False, False, False, False), ("quick_match", 60)),
    }
