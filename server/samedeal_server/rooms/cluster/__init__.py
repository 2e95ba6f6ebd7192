"""Several nodes as one site: PostgreSQL says who owns a race, and Redis carries messages to it."""
