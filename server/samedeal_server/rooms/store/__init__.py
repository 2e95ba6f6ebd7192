"""The queries that store races and read them back."""
