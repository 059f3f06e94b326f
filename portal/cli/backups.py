from pathlib import Path

import click

from portal.cli.database import database_checked
from portal.cli.output import dry_run_option, json_option, report, warn
from reviews.lib.errors import Conflict

_file_argument = click.argument("file", type=click.Path(path_type=Path, readable=False))


@click.command()
@_file_argument
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write all data into FILE, as it is at one moment. The server may keep running."""
    from portal.startup import set_up_django

    with database_checked():
        set_up_django()
        from django.db import connection

        from portal.backups.files import is_backup
        from portal.backups.tables import back_up, has_data

        if file.exists() and not is_backup(file):
            raise Conflict(f"{file} exists, and is no backup to replace.", suggestion="Name another file.")
        if not has_data():
            empty = f"The database {connection.settings_dict['NAME']} has no account or project."
            advice = "Check ANCHORLINE_DATA_DIR and DATABASE_URL."
            if file.exists():
                raise Conflict(f"{empty} So {file} is left as it was.", suggestion=advice)
            warn(f"{empty} {advice}")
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
