"""Read and write scorecard files."""
