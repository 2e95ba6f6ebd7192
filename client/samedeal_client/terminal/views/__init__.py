"""Turns boards, races and results into lines of text."""
