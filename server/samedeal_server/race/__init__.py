"""A race as a state machine, its standings and its messages. No I/O; time is passed in."""
