"""Claimed names and passwords, signing in and out, export and deletion."""
