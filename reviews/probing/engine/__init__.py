"""Gather evidence from a page or a repository, without Django."""
