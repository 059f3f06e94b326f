"""Back up all data to one file, for SQLite or PostgreSQL. docs/operating.md describes the format."""
