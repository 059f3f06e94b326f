"""The audit log, and the feed of reads and writes."""
