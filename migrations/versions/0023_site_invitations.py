"""A private site admits players by invitation, and a club may make its boards public."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "site_invitations",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("hash", sa.String(), nullable=False, unique=True),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("maker_id", sa.String(), sa.ForeignKey("players.id"), index=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime()),
        sa.Column("max_uses", sa.Integer()),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("revoked_at", sa.DateTime()),
    )
    op.add_column("players", sa.Column("admitted_at", sa.DateTime()))
    op.add_column("players", sa.Column("invitation_id", sa.String()))
    invited = sa.text("invitation_id IS NOT NULL")
    op.create_index(
        "ix_players_invited",
        "players",
        ["invitation_id"],
        sqlite_where=invited,
        postgresql_where=invited,
    )
    op.add_column(
        "clubs", sa.Column("public_boards", sa.Boolean(), nullable=False, server_default=sa.false())
    )
