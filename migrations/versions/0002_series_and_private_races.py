"""Stored series, races that only a club may see, hints, and ghosts that refer to their run."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("races", sa.Column("ends_ms", sa.Integer(), nullable=True))
    op.add_column("races", sa.Column("ghost_race_id", sa.BigInteger(), nullable=True))
    op.add_column("races", sa.Column("private_to", sa.BigInteger(), nullable=True))
    _add_series()
    _mark_private_races()
    _mark_hinted_races()
    _index_unfinished_races()


def _add_series() -> None:
    op.create_table(
        "series",
        sa.Column("id", ID, nullable=False, autoincrement=False),
        sa.Column("host_id", sa.String(), nullable=False),
        sa.Column("finished_rounds", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["host_id"], ["players.id"], name="fk_series_host_id"),
        sa.ForeignKeyConstraint(["id"], ["races.id"], name="fk_series_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_series"),
    )
    op.create_table(
        "rosters",
        sa.Column("series_id", ID, nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_rosters_player_id"),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name="fk_rosters_series_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("series_id", "player_id", name="pk_rosters"),
    )
    # Each round had a host of its own. The series keeps that of its latest round.
    op.execute("""
        INSERT INTO series (id, host_id, finished_rounds)
        SELECT opening.id,
            COALESCE(
                (SELECT host_id FROM races WHERE series_id = opening.id
                    ORDER BY round DESC LIMIT 1),
                opening.host_id),
            (SELECT COUNT(*) FROM races WHERE series_id = opening.id AND status = 'finished')
                + CASE WHEN opening.status = 'finished' THEN 1 ELSE 0 END
        FROM races AS opening
        WHERE opening.series_id IS NULL AND opening.challenge_id IS NULL
            AND NOT opening.against_ghost
    """)
    op.execute("""
        INSERT INTO rosters (series_id, player_id, removed)
        SELECT lobby.series_id, seats.player_id, FALSE
        FROM races AS lobby
        JOIN races AS previous ON previous.round = lobby.round - 1
            AND (previous.series_id = lobby.series_id OR previous.id = lobby.series_id)
        JOIN seats ON seats.race_id = previous.id
        WHERE lobby.status = 'lobby'
    """)
    op.create_index("ix_series_host_id", "series", ["host_id"])
    op.create_index("ix_rosters_player_id", "rosters", ["player_id"])


def _mark_hinted_races() -> None:
    op.add_column(
        "races", sa.Column("hinted", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    # The first race on a deal from the pool had it fresh, so only a hint can have unranked it.
    op.execute("""
        UPDATE races SET hinted = TRUE
        WHERE seats = 1 AND challenge_id IS NULL AND NOT against_ghost AND NOT ranked
            AND id IN (SELECT MIN(id) FROM races WHERE deal_id IS NOT NULL GROUP BY deal_id)
    """)


def _index_unfinished_races() -> None:
    where = sa.text("status <> 'finished'")
    op.create_index("ix_races_id", "races", ["id"], sqlite_where=where, postgresql_where=where)
    op.create_index("ix_races_host_id_id", "races", ["host_id", "id"])
    op.drop_index("ix_seats_player_id", "seats")
    op.create_index("ix_seats_player_id_race_id", "seats", ["player_id", "race_id"])


def _mark_private_races() -> None:
    op.execute("""
        UPDATE races SET private_to = challenge_id
        WHERE challenge_id IN (SELECT id FROM challenges WHERE day IS NULL)
    """)
    # A ghost held a copy of its run, by which the attempt that it came from is found.
    op.execute("""
        UPDATE races SET private_to = (
            SELECT attempt.private_to
            FROM challenges
            JOIN races AS attempt
                ON attempt.challenge_id = challenges.id AND attempt.host_id = races.ghost_of
            JOIN seats AS run ON run.race_id = attempt.id
            JOIN seats AS ghost ON ghost.race_id = races.id AND ghost.player_id IS NULL
            WHERE challenges.deal_id = races.deal_id AND ghost.record = run.record)
        WHERE ghost_of IS NOT NULL
    """)
