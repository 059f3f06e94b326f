"""Challenges, blind rounds and calibration."""
