"""Gathering evidence from a page or a repository. No Django."""
