"""The `serve`, `worker` and `manage` commands."""

import os
import socket
from tempfile import TemporaryDirectory

import click

from portal.cli.database import as_operator, open_database, settings_checked
from portal.cli.demo import DEFAULT_SUBJECTS
from reviews.lib.errors import Conflict, PortalError

_LOOPBACK = ("127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")  # noqa: S104 (recognised here, not chosen)
# More could use up PostgreSQL's default of 100 connections.
_MOST_WORKERS = 4


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=min(os.cpu_count() or 1, _MOST_WORKERS),
    show_default=f"one for each core, up to {_MOST_WORKERS}",
    metavar="N",
)
@click.option("--demo", is_flag=True, help="Add the demo project, if there is none.")
def serve(host: str, port: int, workers: int, demo: bool) -> None:
    """Migrate the database, then serve the portal."""
    listen_on = _free_address(host, port)
    shown_host = "127.0.0.1" if listen_on in _EVERYWHERE else f"[{host}]" if ":" in host else host
    local_url = f"http://{shown_host}:{port}"
    if listen_on not in _LOOPBACK + _EVERYWHERE and not os.environ.get("ANCHORLINE_PUBLIC_URL"):
        os.environ["ANCHORLINE_PUBLIC_URL"] = local_url

    # Workers share their metrics through this folder. Set it before prometheus_client is imported.
    metrics_dir = click.get_current_context().with_resource(TemporaryDirectory(prefix="anchorline-metrics-"))
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_dir

    with as_operator() as operator:
        from django.conf import settings
        from django.utils import timezone

        from portal import server
        from reviews.accounts.operations.accounts import issue_first_admin_link
        from reviews.core.links import path_to, remember_local_url
        from reviews.pages.operations import SLUG, fill_demo
        from reviews.projects.queries.projects import visible_projects

        welcome = issue_first_admin_link(viewer=operator)
        if demo and not visible_projects(operator).filter(slug=SLUG).exists():
            fill_demo(viewer=operator, count=DEFAULT_SUBJECTS, now=timezone.now())

    remember_local_url(local_url)
    url = settings.PUBLIC_URL or local_url
    click.echo(f"Anchorline is at {url}/")
    if welcome:
        link = url + path_to("sign-in-link", welcome.secret)
        click.echo(f"Sign in as {welcome.account.username} with this one-time link:\n\n    {link}\n")
    else:
        click.echo("Sign in with your password. If it is lost, run: anchorline reset-link --user NAME")
    if listen_on in _EVERYWHERE and not settings.PUBLIC_URL:
        click.echo("Other machines are refused until ANCHORLINE_PUBLIC_URL names the address that they use.")
    if settings.REDIS_URL:
        click.echo("REDIS_URL is set, so the backlog needs `anchorline worker` running too.")
    server.serve(listen_on, port, workers)


def _free_address(host: str, port: int) -> str:
    """Resolve the host and check that the port is free. Granian would share a taken port with its owner."""
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address[:2], family=family).close()
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        detail = f"Cannot listen on {host}:{port}: {os.strerror(number) if number > 0 else 'unknown host'}."
        raise Conflict(detail, suggestion="Choose another --host or --port.") from None
    return str(address[0])


@click.command()
@click.option("--concurrency", type=click.IntRange(1, 256), default=22, show_default=True, metavar="N")
def worker(concurrency: int) -> None:
    """Run the Celery worker and its schedule."""
    open_database()
    from django.conf import settings
    from django.db import connections

    from portal.celery import app

    if not settings.REDIS_URL:
        raise PortalError(
            "A worker needs REDIS_URL.",
            code="bad_setting",
            suggestion="Without Redis, `anchorline serve` runs the tasks itself.",
        )
    connections.close_all()
    # The schedule stays in memory: its one entry is harmless to repeat, and workers may share a folder.
    schedule = ["--beat", "--scheduler=celery.beat:Scheduler"]
    app.worker_main(["--quiet", "worker", *schedule, f"--concurrency={concurrency}", "--loglevel=INFO"])


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands."""
    from django.core.management import execute_from_command_line

    from portal.startup import use_our_settings

    use_our_settings()
    with settings_checked():
        execute_from_command_line(["anchorline manage", *arguments])
