from pathlib import Path

import click

from portal.cli.database import database_checked, open_database
from portal.cli.output import dry_run_option, json_option, report
from reviews.errors import Conflict

_file_argument = click.argument("file", type=click.Path(path_type=Path, readable=False))


@click.command()
@_file_argument
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write all data into FILE, as it is at one moment. The server may keep running."""
    open_database()
    from portal.backups.files import is_backup
    from portal.backups.tables import back_up

    if file.exists() and not is_backup(file):
        raise Conflict(f"{file} exists, and is no backup to replace.", suggestion="Name another file.")
    with database_checked():
        rows = back_up(file)
    document = {"file": str(file), "rows": rows, "bytes": file.stat().st_size}
    report(document, f"Wrote {rows:,} rows to {file}.", as_json=as_json)


@click.command()
@_file_argument
@json_option
@dry_run_option
def restore(file: Path, as_json: bool, dry_run: bool) -> None:
    """Fill an empty database, of either kind, from the backup in FILE."""
    from portal.startup import set_up_django

    with database_checked():
        set_up_django()
        from portal.backups import tables

        header, rows = tables.restore(file, dry_run=dry_run)
    document = {"file": str(file), "rows": rows, "created_at": header.created_at}
    text = f"Restored {rows:,} rows, as they were at {header.created_at[:19]} UTC."
    report(document, text, as_json=as_json, dry_run=dry_run)
