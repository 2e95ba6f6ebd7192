"""An index of each player's results in one game, in the order of play."""

from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.create_index("ix_results_player_id_game_id", "results", ["player_id", "game", "id"])
