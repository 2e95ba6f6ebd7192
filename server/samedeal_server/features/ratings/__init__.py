"""Ratings from quick matches, and each game's ladder."""
