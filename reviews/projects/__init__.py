"""Projects and their subjects, owners and tags."""
