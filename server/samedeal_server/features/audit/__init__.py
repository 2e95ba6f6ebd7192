"""The audit log, which says who did what and why."""
