"""The totals of all games together, counted from the dailies that were played so far."""

from alembic import op

revision = "0015"
down_revision = "0014"

_INSERT = "INSERT INTO totals (game, period, start, player_id, points, played, won)"


def upgrade() -> None:
    op.execute(
        f"""{_INSERT}
        SELECT 'overall', period, start, player_id, sum(points), sum(played), sum(won)
        FROM totals GROUP BY period, start, player_id"""
    )
    op.execute(
        f"""{_INSERT}
        SELECT 'overall', 'day', day, player_id, sum(points), count(*),
            sum(CASE results.state WHEN 'won' THEN 1 ELSE 0 END)
        FROM results JOIN challenges ON challenges.id = results.challenge_id
        WHERE day IS NOT NULL AND held_code IS NULL GROUP BY day, player_id"""
    )
