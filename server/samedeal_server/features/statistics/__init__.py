"""A player's times and wins by week, and their games of one deal."""
