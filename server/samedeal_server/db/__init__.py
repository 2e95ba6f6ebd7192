"""The database, on SQLite or PostgreSQL: transactions, tables, migrations and backups."""
