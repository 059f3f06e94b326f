"""Follow-ups: the work that would raise a score."""
