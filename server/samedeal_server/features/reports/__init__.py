"""Reports of players, results, clubs and tournaments."""
