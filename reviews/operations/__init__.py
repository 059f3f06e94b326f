"""Every write. Each is keyword-only, checks the viewer, runs in one transaction and appends its event."""
