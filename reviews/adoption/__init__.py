"""Moving a project to another version of a rubric."""
