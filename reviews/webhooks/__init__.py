"""Webhooks: sending and retrying messages. Each feature writes the text of its own messages."""
