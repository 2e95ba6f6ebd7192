"""Joins nodes into a cluster. PostgreSQL says who owns a race, and Redis carries messages to it."""
