"""Evidence about results, for a moderator. It never holds a result."""
