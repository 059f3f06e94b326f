"""Pages that combine features: home, a project's and a subject's page, search, the reference and the demo."""
