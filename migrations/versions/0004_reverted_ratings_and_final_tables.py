"""Rating changes that can be reverted, event tables that stay as they ended, and club removals."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# Tables used to show the members of the day. Leaving off everyone else keeps each as it reads now.
RECORD_DROPOUTS = """
    INSERT INTO event_dropouts (event_id, player_id)
    SELECT DISTINCT club_events.id, races.host_id
    FROM club_events
    JOIN event_deals ON event_deals.event_id = club_events.id
    JOIN races ON races.challenge_id = event_deals.challenge_id
    WHERE NOT EXISTS (
        SELECT 1 FROM members
        WHERE members.club_id = club_events.club_id
        AND members.player_id = races.host_id AND members.admitted
    )
"""


def upgrade() -> None:
    op.add_column(
        "rating_changes",
        sa.Column("reverted", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "event_dropouts",
        sa.Column("event_id", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["event_id"], ["club_events.id"], name="fk_event_dropouts_event_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_event_dropouts_player_id"),
        sa.PrimaryKeyConstraint("event_id", "player_id", name="pk_event_dropouts"),
    )
    op.create_index("ix_event_dropouts_player_id", "event_dropouts", ["player_id"])
    op.execute(RECORD_DROPOUTS)
    op.create_table(
        "club_removals",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("club_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("removed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_club_removals_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "club_id", name="pk_club_removals"),
    )
