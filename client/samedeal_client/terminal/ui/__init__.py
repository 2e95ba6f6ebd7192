"""Holds the interactive loops, which read keys or lines and show the views."""
