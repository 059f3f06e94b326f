"""Plain Python that several features use. No Django."""
