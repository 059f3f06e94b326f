"""Representations that only some resources have. One lists the format in `exports`, and fills in `export`."""

from rest_framework.renderers import BaseRenderer


class Csv(BaseRenderer):
    media_type = "text/csv"
    format = "csv"


class Markdown(BaseRenderer):
    media_type = "text/markdown"
    format = "md"


class Svg(BaseRenderer):
    media_type = "image/svg+xml"
    format = "svg"


class Yaml(BaseRenderer):
    media_type = "application/yaml"
    format = "yaml"
