"""Automatic backups: making, checking and deleting them."""
