"""Clubs, their members and their events."""
