"""The daily challenge, with its streaks and its archive."""
