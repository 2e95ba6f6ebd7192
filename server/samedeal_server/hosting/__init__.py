"""What runs live: rooms, the journal, timers, the deal pool and challenges."""
