"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "nodes",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("epoch", sa.BigInteger(), nullable=False),
        sa.Column("batch", sa.BigInteger(), nullable=False),
        sa.Column("clock_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_nodes"),
    )
    op.create_table(
        "players",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=True),
        sa.Column("look_key", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("banned_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_players"),
    )
    op.create_index("ix_players_banned_at", "players", ["banned_at"])
    op.create_index("ix_players_look_key", "players", ["look_key"])
    op.create_index("ix_players_name_key", "players", ["name_key"])
    op.create_table(
        "accounts",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("password_hash", sa.String(), nullable=True),
        sa.Column("recovery_hash", sa.String(), nullable=False),
        sa.Column("claimed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_accounts_player_id"),
        sa.PrimaryKeyConstraint("player_id", name="pk_accounts"),
    )
    op.create_table(
        "clubs",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("organiser_id", sa.String(), nullable=False),
        sa.Column("invitation", sa.String(), nullable=False),
        sa.Column("approval", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["organiser_id"], ["players.id"], name="fk_clubs_organiser_id"),
        sa.PrimaryKeyConstraint("id", name="pk_clubs"),
        sa.UniqueConstraint("invitation", name="uq_clubs_invitation"),
    )
    op.create_index("ix_clubs_organiser_id", "clubs", ["organiser_id"])
    op.create_table(
        "deals",
        sa.Column("id", ID, nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("seed", sa.String(), nullable=False),
        sa.Column("grade", sa.String(), nullable=False),
        sa.Column("line", sa.LargeBinary(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("node_id", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["node_id"], ["nodes.id"], name="fk_deals_node_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_deals"),
    )
    op.create_index("ix_deals_node_id", "deals", ["node_id"])
    op.create_index("ix_deals_state_game_grade_id", "deals", ["state", "game", "grade", "id"])
    op.create_table(
        "log",
        sa.Column("node_id", sa.String(), nullable=False),
        sa.Column("epoch", sa.BigInteger(), nullable=False),
        sa.Column("batch", sa.BigInteger(), nullable=False),
        sa.Column("actions", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["node_id"], ["nodes.id"], name="fk_log_node_id"),
        sa.PrimaryKeyConstraint("node_id", "epoch", "batch", name="pk_log"),
    )
    op.create_table(
        "notices",
        sa.Column("id", ID, nullable=False),
        sa.Column("node_id", sa.String(), nullable=False),
        sa.Column("notice", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["node_id"], ["nodes.id"], name="fk_notices_node_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_notices"),
    )
    op.create_index("ix_notices_node_id", "notices", ["node_id"])
    op.create_table(
        "ratings",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("races", sa.Integer(), nullable=False),
        sa.Column("on_ladder", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_ratings_player_id"),
        sa.PrimaryKeyConstraint("player_id", "game", name="pk_ratings"),
    )
    op.create_index(
        "ix_ratings_game_on_ladder_rating_player_id",
        "ratings",
        ["game", "on_ladder", "rating", "player_id"],
    )
    op.create_table(
        "tokens",
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_tokens_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("hash", name="pk_tokens"),
    )
    op.create_index("ix_tokens_player_id", "tokens", ["player_id"])
    op.create_table(
        "totals",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("period", sa.String(), nullable=False),
        sa.Column("start", sa.Date(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("played", sa.Integer(), nullable=False),
        sa.Column("won", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_totals_player_id"),
        sa.PrimaryKeyConstraint("game", "period", "start", "player_id", name="pk_totals"),
    )
    op.create_index(
        "ix_totals_game_period_start_points_player_id",
        "totals",
        ["game", "period", "start", "points", "player_id"],
    )
    op.create_index(
        "ix_totals_game_period_start_points", "totals", ["game", "period", "start", "points"]
    )
    op.create_index("ix_totals_player_id", "totals", ["player_id"])
    op.create_table(
        "transfers",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_transfers_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name="pk_transfers"),
        sa.UniqueConstraint("hash", name="uq_transfers_hash"),
    )
    op.create_table(
        "challenges",
        sa.Column("id", ID, nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("deal_id", ID, nullable=False),
        sa.Column("par_ms", sa.Integer(), nullable=False),
        sa.Column("closes_at", sa.DateTime(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["deal_id"], ["deals.id"], name="fk_challenges_deal_id"),
        sa.PrimaryKeyConstraint("id", name="pk_challenges"),
        sa.UniqueConstraint("deal_id", name="uq_challenges_deal_id"),
        sa.UniqueConstraint("game", "day", name="uq_challenges_game_day"),
    )
    op.create_index("ix_challenges_state", "challenges", ["state"])
    op.create_table(
        "club_events",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("club_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("opens_at", sa.DateTime(), nullable=False),
        sa.Column("closes_at", sa.DateTime(), nullable=False),
        sa.Column("time_limit", sa.Integer(), nullable=False),
        sa.Column("points", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["club_id"], ["clubs.id"], name="fk_club_events_club_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_club_events"),
    )
    op.create_index("ix_club_events_club_id", "club_events", ["club_id"])
    op.create_table(
        "members",
        sa.Column("club_id", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("admitted", sa.Boolean(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["club_id"], ["clubs.id"], name="fk_members_club_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_members_player_id"),
        sa.PrimaryKeyConstraint("club_id", "player_id", name="pk_members"),
    )
    op.create_index("ix_members_player_id", "members", ["player_id"])
    op.create_table(
        "event_deals",
        sa.Column("event_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("challenge_id", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["challenge_id"],
            ["challenges.id"],
            name="fk_event_deals_challenge_id",
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["event_id"], ["club_events.id"], name="fk_event_deals_event_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("event_id", "number", name="pk_event_deals"),
        sa.UniqueConstraint("challenge_id", name="uq_event_deals_challenge_id"),
    )
    op.create_table(
        "races",
        sa.Column("id", ID, nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("host_id", sa.String(), nullable=False),
        sa.Column("seats", sa.Integer(), nullable=True),
        sa.Column("time_limit", sa.Integer(), nullable=False),
        sa.Column("grade", sa.String(), nullable=True),
        sa.Column("challenge_id", ID, nullable=True),
        sa.Column("series_id", sa.BigInteger(), nullable=True),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("rated", sa.Boolean(), nullable=False),
        sa.Column("against_ghost", sa.Boolean(), nullable=False),
        sa.Column("ghost_of", sa.String(), nullable=True),
        sa.Column("deal_id", ID, nullable=True),
        sa.Column("chosen_number", sa.BigInteger(), nullable=True),
        sa.Column("chosen_seed", sa.String(), nullable=True),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("sealed", sa.Boolean(), nullable=False),
        sa.Column("ranked", sa.Boolean(), nullable=False),
        sa.Column("node_id", sa.String(), nullable=True),
        sa.Column("start_ms", sa.BigInteger(), nullable=True),
        sa.Column("end_ms", sa.BigInteger(), nullable=True),
        sa.Column("due_ms", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["challenge_id"], ["challenges.id"], name="fk_races_challenge_id"),
        sa.ForeignKeyConstraint(["deal_id"], ["deals.id"], name="fk_races_deal_id"),
        sa.ForeignKeyConstraint(["ghost_of"], ["players.id"], name="fk_races_ghost_of"),
        sa.ForeignKeyConstraint(["host_id"], ["players.id"], name="fk_races_host_id"),
        sa.ForeignKeyConstraint(["node_id"], ["nodes.id"], name="fk_races_node_id"),
        sa.PrimaryKeyConstraint("id", name="pk_races"),
        sa.UniqueConstraint("code", name="uq_races_code"),
        sa.UniqueConstraint("host_id", "challenge_id", name="uq_races_host_id_challenge_id"),
        sa.UniqueConstraint("series_id", "round", name="uq_races_series_id_round"),
    )
    op.create_index("ix_races_challenge_id_status", "races", ["challenge_id", "status"])
    op.create_index("ix_races_ghost_of", "races", ["ghost_of"])
    op.create_index("ix_races_node_id_due_ms", "races", ["node_id", "due_ms"])
    op.create_table(
        "rating_changes",
        sa.Column("id", ID, nullable=False),
        sa.Column("race_id", ID, nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("opponent_id", sa.String(), nullable=False),
        sa.Column("opponent_races", sa.Integer(), nullable=False),
        sa.Column("mu_change", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("change", sa.Integer(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["opponent_id"], ["players.id"], name="fk_rating_changes_opponent_id"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_rating_changes_player_id"),
        sa.ForeignKeyConstraint(["race_id"], ["races.id"], name="fk_rating_changes_race_id"),
        sa.PrimaryKeyConstraint("id", name="pk_rating_changes"),
        sa.UniqueConstraint("race_id", "player_id", name="uq_rating_changes_race_id_player_id"),
    )
    op.create_index(
        "ix_rating_changes_opponent_id_player_id_rated_at",
        "rating_changes",
        ["opponent_id", "player_id", "rated_at"],
    )
    op.create_index(
        "ix_rating_changes_player_id_game_id", "rating_changes", ["player_id", "game", "id"]
    )
    op.create_table(
        "seats",
        sa.Column("race_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=True),
        sa.Column("record", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_seats_player_id"),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_seats_race_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("race_id", "number", name="pk_seats"),
    )
    op.create_index("ix_seats_player_id", "seats", ["player_id"])
    op.create_table(
        "tickets",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("joined_at", sa.DateTime(), nullable=False),
        sa.Column("let_down", sa.Boolean(), nullable=False),
        sa.Column("node_id", sa.String(), nullable=True),
        sa.Column("socket", sa.String(), nullable=False),
        sa.Column("race_id", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["node_id"], ["nodes.id"], name="fk_tickets_node_id", ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_tickets_player_id"),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_tickets_race_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name="pk_tickets"),
    )
    op.create_index("ix_tickets_race_id", "tickets", ["race_id"])
    op.create_table(
        "results",
        sa.Column("id", ID, nullable=False),
        sa.Column("race_id", ID, nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=True),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("challenge_id", ID, nullable=True),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("moves", sa.Integer(), nullable=False),
        sa.Column("time_ms", sa.Integer(), nullable=True),
        sa.Column("rank_key", sa.BigInteger(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=True),
        sa.Column("points", sa.Integer(), nullable=True),
        sa.Column("ranked", sa.Boolean(), nullable=False),
        sa.Column("held", sa.String(), nullable=True),
        sa.Column("ended_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["challenge_id"], ["challenges.id"], name="fk_results_challenge_id"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_results_player_id"),
        sa.ForeignKeyConstraint(
            ["race_id", "seat"], ["seats.race_id", "seats.number"], name="fk_results_race_id_seat"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_results"),
        sa.UniqueConstraint("race_id", "seat", name="uq_results_race_id_seat"),
    )
    op.create_index(
        "ix_results_challenge_id_rank_key_id",
        "results",
        ["challenge_id", "rank_key", "id"],
        sqlite_where=sa.text("challenge_id IS NOT NULL AND held IS NULL"),
        postgresql_where=sa.text("challenge_id IS NOT NULL AND held IS NULL"),
    )
    op.create_index(
        "ix_results_player_id_challenge_id_state_held",
        "results",
        ["player_id", "challenge_id", "state", "held"],
    )
    op.create_index(
        "ix_results_player_id_game_state_rank_key",
        "results",
        ["player_id", "game", "state", "rank_key"],
    )
    op.create_index("ix_results_player_id_id", "results", ["player_id", "id"])
    if op.get_bind().dialect.name == "postgresql":
        _vacuum_boards_often()


def _vacuum_boards_often() -> None:
    """Places are counted in an index alone, but only over rows that a vacuum has seen."""
    for table in ("results", "totals"):
        op.execute(
            f"ALTER TABLE {table} SET ("
            "autovacuum_vacuum_insert_scale_factor = 0, autovacuum_vacuum_insert_threshold = 1000, "
            "autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000)"
        )
