"""Tables, transactions and queries, the same on SQLite and PostgreSQL."""
