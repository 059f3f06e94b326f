"""Webhooks: sending and retrying messages. Each feature words its own."""
