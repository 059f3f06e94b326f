"""The base view, and the parts of HTTP that it settles once for every resource."""
