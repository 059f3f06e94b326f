"""The OpenAPI document: how it is made, and what pages read from it."""
