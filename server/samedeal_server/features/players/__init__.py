"""Guests, their names and their tokens."""
