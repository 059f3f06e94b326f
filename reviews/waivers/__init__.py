"""Waivers, which stop a subject's deadline for a time."""
