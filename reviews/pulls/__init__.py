"""Pull requests, their deltas, and the gate."""
