"""Preset reactions, and the host's announcements."""
