"""Presence, follows, blocks, duels, and queueing for several games."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _add_presence()
    _add_lists()
    _add_duels()
    _index_name_prefixes()
    _queue_for_several_games()


def _add_presence() -> None:
    op.add_column(
        "players",
        sa.Column("hides_online", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    hidden = sa.text("hides_online")
    op.create_index(
        "ix_players_hidden", "players", ["id"], sqlite_where=hidden, postgresql_where=hidden
    )
    op.create_table(
        "presence",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column(
            "player_id",
            sa.String(),
            sa.ForeignKey("players.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column(
            "node_id", sa.String(), sa.ForeignKey("nodes.id", ondelete="SET NULL"), index=True
        ),
    )
    op.create_index("ix_presence_player_id_node_id", "presence", ["player_id", "node_id"])


def _add_lists() -> None:
    for name in ("follows", "blocks"):
        op.create_table(
            name,
            sa.Column("player_id", sa.String(), sa.ForeignKey("players.id"), primary_key=True),
            sa.Column(
                "other_id", sa.String(), sa.ForeignKey("players.id"), primary_key=True, index=True
            ),
        )


def _add_duels() -> None:
    op.create_table(
        "duels",
        sa.Column("code", sa.String(), primary_key=True),
        *(
            sa.Column(name, sa.String(), sa.ForeignKey("players.id"), nullable=False, index=True)
            for name in ("challenger_id", "opponent_id")
        ),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("first_to", sa.Integer()),
        *(
            sa.Column(name, sa.Boolean(), nullable=False)
            for name in ("allows_undo", "allows_restart", "allows_auto")
        ),
        sa.Column("status", sa.String(), nullable=False, index=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )


def _index_name_prefixes() -> None:
    for key in ("name_key", "look_key"):
        op.drop_index(f"ix_players_{key}", "players")
        op.create_index(
            f"ix_players_{key}", "players", [key], postgresql_ops={key: "text_pattern_ops"}
        )


def _queue_for_several_games() -> None:
    op.add_column("tickets", sa.Column("ratings", sa.JSON(), nullable=False, server_default="{}"))
    tickets = sa.table(
        "tickets", *map(sa.column, ("player_id", "game", "rating")), sa.column("ratings", sa.JSON())
    )
    connection = op.get_bind()
    for row in connection.execute(tickets.select()).all():
        own = tickets.update().where(tickets.c.player_id == row.player_id)
        connection.execute(own.values(ratings={row.game: row.rating}))
    op.drop_column("tickets", "game")
    op.drop_column("tickets", "rating")
