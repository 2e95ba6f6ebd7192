import pytest

from samedeal_server.db.tables import metadata
from samedeal_server.db.tables.players import players

# Each heading of `client/web/pages/privacy.js` accounts for these tables.
DESCRIBED = {
    "Your name and sign-in": "accounts tokens transfers site_invitations presence",
    "Your games": """races seats series rosters results reviews totals daily_runs ratings
        rating_changes match_players tickets duels tournaments tournament_entries
        event_dropouts""",
    "Clubs and people": "clubs members club_removals follows blocks watch_keys",
    "Where you play from": "marks",
    "Evidence about results": "examinations",
    "Reports": "reports",
    "Decisions": "audit_log decision_messages club_strikes tournament_rulings",
}


def test_the_page_accounts_for_every_table_that_refers_to_a_player():
    referring = {
        table.name
        for table in metadata.sorted_tables
        if any(key.references(players) for key in table.foreign_keys)
    }
    assert referring == set(" ".join(DESCRIBED.values()).split())


@pytest.mark.databases("sqlite")
async def test_the_figures_follow_the_settings(serve, tmp_path):
    server = await serve(fair_play=True, backup_folder=str(tmp_path), backup_keep=14)
    kept = await server.get("/api/privacy")
    assert (kept["mark_days"], kept["backup_days"], kept["unused_guest_days"]) == (3, 14, 90)
    await server.stop()
    kept = await (await serve(fair_play=False)).get("/api/privacy")
    assert (kept["mark_days"], kept["backup_days"]) == (None, None)
