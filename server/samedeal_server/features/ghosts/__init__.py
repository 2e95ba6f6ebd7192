"""Races against a recorded run or a bot."""
