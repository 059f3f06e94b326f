import gc

import click

from portal.cli.database import as_operator
from portal.cli.output import dry_run_option, json_option, report
from reviews.lib.errors import FieldError, Invalid

DEFAULT_SUBJECTS = 48
_MAX_SUBJECTS = 1_000_000


@click.command()
@click.option("--subjects", "count", type=int, default=DEFAULT_SUBJECTS, show_default=True, metavar="N")
@json_option
@dry_run_option
def demo(count: int, as_json: bool, dry_run: bool) -> None:
    """Fill the project `demo` with exactly N invented subjects, and their history."""
    if not 0 <= count <= _MAX_SUBJECTS:
        raise Invalid(FieldError("/subjects", f"Give a number from 0 to {_MAX_SUBJECTS:,}."))
    with as_operator(dry_run=dry_run) as operator:
        from django.utils import timezone

        from reviews.pages.operations import fill_demo
        from reviews.projects.queries.projects import count_by_project

        # Keep the garbage collector from scanning all of Django repeatedly while rows are created.
        gc.freeze()
        result = fill_demo(viewer=operator, count=count, now=timezone.now())
        counts = count_by_project(operator, [result.project])[result.project.pk]
    document = {"project": "demo", "subjects": count, "added": result.added, "archived": result.archived}
    spread = ", ".join(f"{number:,} {name}" for name, number in counts.items())
    text = f"Project demo has {count:,} invented subjects. Its backlog: {spread}."
    report({**document, "counts": counts}, text, as_json=as_json, dry_run=dry_run)
