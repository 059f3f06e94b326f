"""What every feature builds on: base views, fields, the viewer, events, jobs and the API schema."""
