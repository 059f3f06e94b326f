"""All data in one file, which either database can take. docs/operating.md describes the format."""
