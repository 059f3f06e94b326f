"""The backlog: standings, roll-ups, bulk actions and the review queue."""
