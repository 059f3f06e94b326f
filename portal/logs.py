"""Logging settings. Each log line is one JSON object."""

from typing import Any

import structlog
from structlog.typing import EventDict, WrappedLogger


def _redact_path(_logger: WrappedLogger, _method: str, entry: EventDict) -> EventDict:
    """Redact the path from Django's message about a failed request: a one-time link's path is a secret."""
    return {**entry, "event": "request failed"} if entry["logger"] == "django.request" else entry


def logging_settings() -> dict[str, Any]:
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
        cache_logger_on_first_use=True,
    )
    processors = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        _redact_path,
        structlog.processors.JSONRenderer(),
    ]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": structlog.stdlib.ProcessorFormatter, "processors": processors}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        # A 4xx is already logged by `anchorline.request`.
        "loggers": {"anchorline.request": {"level": "INFO"}, "django.request": {"level": "ERROR"}},
    }
