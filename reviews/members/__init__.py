"""Who has access to a project: members, invitations, bots and tokens."""
