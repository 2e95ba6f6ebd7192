"""The races that are live in memory, and the journal that stores what happens in them."""
