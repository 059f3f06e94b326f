"""The web server, which also runs the background tasks when there is no worker."""

import gc
import logging
import threading
import time
from importlib import import_module
from multiprocessing.util import Finalize
from wsgiref.types import WSGIApplication

from celery import current_app
from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from portal.gateway import Gateway

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_READ_BATCHES = 2
_SECONDS_FOR_TASKS_TO_STOP = 5


def serve(host: str, port: int, workers: int) -> None:
    # Workers are forked, so they share what is loaded here. They must not share the connection.
    _load_application()
    connections.close_all()
    Granian(
        "portal.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    ).serve(target_loader=_start_worker, wrap_loader=False)


def _load_application() -> WSGIApplication:
    from portal.wsgi import application

    # Everything loaded so far lives on, so keep the garbage collector from scanning it during requests.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    return application


def _start_worker() -> Gateway:
    gateway = Gateway(_load_application())
    threading.Thread(target=_store_reads_until_stopped).start()
    if not settings.REDIS_URL:
        _start_tasks()
    return gateway


def _start_tasks() -> None:
    """Run the background tasks in threads, which hand their jobs back to the queue when the worker exits."""
    from reviews.core.operations.enqueueing import JOBS_AT_ONCE, RUN_JOBS, SWEEP, WAKE_EVENTS
    from reviews.core.operations.jobs import stopping

    # The sweep wakes the jobs that are due, so their threads need no timer and no connection while idle.
    jobs = [(RUN_JOBS[kind], None) for kind, count in JOBS_AT_ONCE.items() for _ in range(count)]
    threads = [
        threading.Thread(target=_run_until, args=(stopping, WAKE_EVENTS[task], task, interval), daemon=True)
        for task, interval in ((SWEEP, settings.SWEEP_SECONDS), *jobs)
    ]
    WAKE_EVENTS[SWEEP].set()

    def stop() -> None:
        for event in (stopping, *WAKE_EVENTS.values()):
            event.set()
        ends = time.monotonic() + _SECONDS_FOR_TASKS_TO_STOP
        for thread in threads:
            thread.join(ends - time.monotonic())

    for thread in threads:
        thread.start()
    # Not `atexit`, which a forked process skips, and which would run after the probes' thread pools close.
    Finalize(None, stop, exitpriority=0)


def _store_reads_until_stopped() -> None:
    """Store read events in batches. Not a daemon thread, so shutdown waits for the last batch."""
    from reviews.core.operations.feed import store_reads

    main, is_serving = threading.main_thread(), True
    while is_serving:
        main.join(_SECONDS_BETWEEN_READ_BATCHES)
        is_serving = main.is_alive()
        try:
            store_reads()
        except Exception:
            logger.exception("Read events could not be stored.")
            connections.close_all()


def _run_until(
    stopping: threading.Event, wanted: threading.Event, task: tuple[str, ...], interval: int | None
) -> None:
    """Run a task whenever it is wanted, and at an interval if it has one."""
    name, *arguments = task
    while not stopping.is_set():
        wanted.wait(interval)
        if stopping.is_set():
            return
        wanted.clear()
        try:
            current_app.signature(name).delay(*arguments)
        except Exception:
            logger.exception("%s failed, and will run again.", name)
        finally:
            connections.close_all()
