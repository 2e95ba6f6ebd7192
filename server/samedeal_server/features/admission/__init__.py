"""Invitations to a private site, and who is admitted to it."""
