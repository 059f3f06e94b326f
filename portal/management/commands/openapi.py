from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from reviews.core.schema.building import build_schema
from reviews.core.schema.reading import SCHEMA_FILE


class Command(BaseCommand):
    help = "Write openapi.json from the routes and their serializers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="Only fail if it is out of date.")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        schema = build_schema().encode()
        if not check:
            SCHEMA_FILE.write_bytes(schema)
        elif SCHEMA_FILE.read_bytes() != schema:
            raise CommandError("openapi.json is out of date. Run `make schema`.")
