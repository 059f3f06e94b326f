"""Scorecard files, in and out."""
