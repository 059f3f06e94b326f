"""Dashboards, reports and badges."""
