"""The leaderboards for a day, a week, a month and all time."""
