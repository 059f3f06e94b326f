"""People, their passwords, and signing in."""
