from tests.support.features.counts import assert_equal_to_recount


async def test_stored_results_are_counted_on_the_days_boards_and_in_streaks(upgraded):
    await upgraded.database.write(assert_equal_to_recount)
    counted = await upgraded.sql(
        "SELECT results.game, day, player_id, results.state FROM results JOIN challenges "
        "ON challenges.id = challenge_id WHERE held_code IS NULL AND day IS NOT NULL"
    )
    for game, day, _, _ in counted:
        board = await upgraded.get(f"/api/daily/{game}/leaderboard?date={day}")
        assert board["total"] == sum(each[:2] == (game, day) for each in counted)
    winners = {(player, game) for game, _, player, state in counted if state == "won"}
    in_runs = await upgraded.sql("SELECT player_id, game FROM daily_runs WHERE game <> 'overall'")
    assert {*map(tuple, in_runs)} == winners != set()
