"""Tasks, agents' runs of them, preflight and recipes."""
