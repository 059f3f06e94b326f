"""What people and bots record: projects, subjects and their reviews."""
