"""Wiring: settings, URLs, the Celery app and the command. Nothing is imported here, to start fast."""
