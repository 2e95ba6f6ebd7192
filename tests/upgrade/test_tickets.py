"""A place in the first schema's queue, which was for one game, is kept."""

from sqlalchemy import text

from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.queue import tickets


def test_a_ticket_keeps_its_game_rating_and_place(old_database, database):
    with database.transaction(writes=True) as connection:
        connection.execute(text("DELETE FROM tickets"))
        connection.execute(
            text(
                "INSERT INTO tickets (player_id, game, rating, joined_at, let_down, socket) "
                "SELECT id, 'athena', 1620, created_at, true, 's' FROM players LIMIT 2"
            )
        )
    migrate(database)
    with database.transaction(writes=False) as connection:
        kept = [(row.ratings, row.requeued) for row in connection.execute(tickets.select())]
    assert kept == [({"athena": 1620}, True)] * 2
