"""Probes, their findings, and adding the pages of a site."""
