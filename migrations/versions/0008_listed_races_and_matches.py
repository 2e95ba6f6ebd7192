"""Races can be listed, watched, played as a match, or be part of a tournament."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    _extend_races()
    _mark_private_seats()
    with op.batch_alter_table("series") as series:
        series.add_column(sa.Column("winner_id", sa.String()))
        series.add_column(sa.Column("won_at", sa.DateTime()))
        series.add_column(_flag("by_forfeit"))
        series.create_foreign_key("fk_series_winner_id", "players", ["winner_id"], ["id"])
    op.create_index("ix_series_winner_id", "series", ["winner_id"])


def _extend_races() -> None:
    op.add_column("races", _flag("listed"))
    op.add_column(
        "races", sa.Column("boards", sa.String(), nullable=False, server_default="hidden")
    )
    op.add_column("races", sa.Column("first_to", sa.Integer()))
    op.add_column("races", sa.Column("ready_within", sa.Integer()))
    op.add_column("races", sa.Column("tournament_id", sa.String()))
    op.add_column("races", sa.Column("follows", sa.BigInteger()))
    op.add_column("races", sa.Column("club_id", sa.String()))
    listed = sa.text("listed")
    op.create_index(
        "ix_races_listed", "races", ["id"], sqlite_where=listed, postgresql_where=listed
    )
    is_set = sa.text("follows IS NOT NULL")
    op.create_index(
        "ix_races_follows",
        "races",
        ["follows"],
        unique=True,
        sqlite_where=is_set,
        postgresql_where=is_set,
    )


def _mark_private_seats() -> None:
    op.add_column("seats", _flag("is_private"))
    op.execute(
        "UPDATE seats SET is_private = TRUE"
        " WHERE race_id IN (SELECT id FROM races WHERE private_to IS NOT NULL)"
    )
    is_set = sa.text("is_private")
    op.create_index(
        "ix_seats_player_id", "seats", ["player_id"], sqlite_where=is_set, postgresql_where=is_set
    )
    op.drop_index("ix_races_host_id_private_to", "races")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
