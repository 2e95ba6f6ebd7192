"""The queries that store, advance and show tournaments."""
