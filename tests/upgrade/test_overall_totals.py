from datetime import date

from tests.support.features.daily import recounted, shown_totals


async def test_stored_results_are_on_the_overall_boards(upgraded):
    stored = await upgraded.sql("SELECT DISTINCT day FROM challenges WHERE day IS NOT NULL")
    days = [date.fromisoformat(str(day)) for (day,) in stored]
    shown = await shown_totals(upgraded, days)
    assert shown == await recounted(upgraded, days)
    assert max(played for _, played, _ in shown["all", days[0]].values()) > 1
