"""Rubrics and their arithmetic."""
