"""Importing and exporting scorecard files."""
