"""One module a resource: its view and its serializers, on the base view in `base`."""
