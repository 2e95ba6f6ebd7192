"""Leagues and knockouts."""
