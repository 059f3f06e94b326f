"""What `anchorline delta` does inside a CI job. It talks to a server, and needs no Django."""
