"""Every read. Each takes the viewer, and finds only what that viewer may see."""
