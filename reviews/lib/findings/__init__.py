"""What a probe can observe, and the levels that follow from it."""
