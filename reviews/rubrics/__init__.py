"""Rubric versions: reading and publishing them."""
