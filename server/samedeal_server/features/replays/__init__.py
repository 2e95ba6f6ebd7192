"""Replays of finished races, and the command that verifies one."""
