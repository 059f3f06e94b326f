"""Read settings from the environment. A wrong one fails at startup, and says how to fix it."""

import os
import re
import secrets
from email.utils import parseaddr
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from reviews.lib.url_parsing import InvalidURL, check_url

_SHORTEST_KEY = 32
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


class SingleSignOn(NamedTuple):
    issuer: str
    client_id: str
    client_secret: str
    domains: list[str]
    name: str
    tenants: tuple[str, ...] = ()
    """The ids of the Entra tenants that may sign in."""
    scopes: tuple[str, ...] = ()
    """Asked for besides `openid`, `profile` and `email`."""
    groups_claim: str = "groups"


def data_dir() -> Path:
    folder = Path(os.environ.get("ANCHORLINE_DATA_DIR") or platformdirs.user_data_dir("anchorline", False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _bad_folder(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("ANCHORLINE_SECRET_KEY"):
        if len(key) < _SHORTEST_KEY:
            raise ImproperlyConfigured(
                f"ANCHORLINE_SECRET_KEY needs at least {_SHORTEST_KEY} characters. "
                "Make one with: python -c 'import secrets; print(secrets.token_urlsafe(50))'"
            )
        return key
    file = folder / "secret_key"
    try:
        # Locked, so that a server and a worker that start together agree on one key.
        with FileLock(folder / "secret_key.lock"):
            file.touch(mode=0o600)
            if not file.read_text().strip():
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise _bad_folder(folder, error) from None


def database(folder: Path) -> dict[str, Any]:
    reused = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    if url := os.environ.get("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://")):
            raise ImproperlyConfigured(
                "DATABASE_URL must look like postgres://user:password@host:5432/name. Unset it to use SQLite."
            )
        try:
            given = environ.Env.db_url_config(url)
            # An unresponsive database must give a 503, not block every thread.
            return {**given, "OPTIONS": {"connect_timeout": 5, **given.get("OPTIONS", {})}, **reused}
        except ValueError:
            raise ImproperlyConfigured(
                "DATABASE_URL cannot be read. Check its port, and percent-encode its password."
            ) from None
    return {
        "ENGINE": "portal.sqlite",
        "NAME": folder / "anchorline.sqlite3",
        "OPTIONS": {
            # Take the write lock at BEGIN. A transaction that upgrades to it fails at once if it is taken.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # secure_delete, so that redacted evidence does not linger in the file's free pages.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
        **reused,
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    pattern = r"rediss?://([^/]*@)?(\[[^]]+\]|[^/:@]+)(:[0-9]{1,5})?(/[0-9]*)?(\?.*)?"
    if url and not re.fullmatch(pattern, url):
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://host:6379/0. Unset it to run without a worker."
        )
    return _with_tls_checks(url) if url.startswith("rediss:") else url


def _with_tls_checks(url: str) -> str:
    """Have the certificate checked unless the address says otherwise, since Celery would check nothing."""
    address, _, query = url.partition("?")
    given = dict(parse_qsl(query))
    # Celery also takes CERT_REQUIRED, but the Redis client takes only this spelling.
    level = given.pop("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if level not in ("required", "optional", "none"):
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs must be required, optional or none.")
    checks = {"ssl_cert_reqs": level, "ssl_check_hostname": "false" if level == "none" else "true"}
    return f"{address}?{urlencode(checks | given)}"


def public_url() -> str:
    url = os.environ.get("ANCHORLINE_PUBLIC_URL", "").rstrip("/")
    try:
        if url and any(check_url(url)[2:]):
            raise InvalidURL("Give only the scheme and host, like https://anchorline.example.com.")
    except InvalidURL as error:
        raise ImproperlyConfigured(f"ANCHORLINE_PUBLIC_URL: {error}") from None
    return url.lower()


def single_sign_on() -> SingleSignOn | None:
    needed = (
        "ANCHORLINE_OIDC_ISSUER",
        "ANCHORLINE_OIDC_CLIENT_ID",
        "ANCHORLINE_OIDC_CLIENT_SECRET",
        "ANCHORLINE_OIDC_DOMAINS",
    )
    given = {name: os.environ.get(name, "").strip() for name in needed}
    if not any(given.values()):
        return None
    if missing := [name for name, value in given.items() if not value]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer, client_id, secret, listed = given.values()
    # The provider's response is trusted only because it comes over TLS.
    if not re.match(r"https://[^/]|http://(localhost|127\.0\.0\.1)(:\d+)?(/|$)", issuer):
        raise ImproperlyConfigured("ANCHORLINE_OIDC_ISSUER must look like https://accounts.example.com.")
    domains = [each.removeprefix("@") for each in _words(listed.lower())]
    if not domains or not all(re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", each) for each in domains):
        raise ImproperlyConfigured("ANCHORLINE_OIDC_DOMAINS must look like example.com,example.org.")
    tenants = _words(os.environ.get("ANCHORLINE_OIDC_TENANTS", "").lower())
    if not all(re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", each) for each in tenants):
        raise ImproperlyConfigured(
            "ANCHORLINE_OIDC_TENANTS must list tenant ids, like aaaabbbb-0000-cccc-1111-dddd2222eeee."
        )
    return SingleSignOn(
        issuer.rstrip("/"),
        client_id,
        secret,
        domains,
        name=os.environ.get("ANCHORLINE_OIDC_NAME") or "single sign-on",
        tenants=tenants,
        scopes=_words(os.environ.get("ANCHORLINE_OIDC_SCOPES", "")),
        groups_claim=os.environ.get("ANCHORLINE_OIDC_GROUPS_CLAIM", "").strip() or "groups",
    )


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(name) or str(default)
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number of at least {least}, not “{text}”.")
    return int(text)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _bad_folder(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"The data folder {folder} cannot be used: {error.strerror}. Set ANCHORLINE_DATA_DIR to one that can."
    )


def mail() -> dict[str, Any] | None:
    """Return Django's mail settings, or None if there is no mail server."""
    if not (url := os.environ.get("EMAIL_URL")):
        return None
    try:
        given = environ.Env.email_url_config(url)
        if urlsplit(url).scheme not in _MAIL_PORTS or not given["EMAIL_HOST"]:
            raise ValueError
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, or start with smtp:// or smtp+ssl://."
        ) from None
    sender = os.environ.get("ANCHORLINE_EMAIL_FROM", "")
    if "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise ImproperlyConfigured(
            "With EMAIL_URL, set ANCHORLINE_EMAIL_FROM to the address that mail comes from."
        )
    port = given["EMAIL_PORT"] or _MAIL_PORTS[urlsplit(url).scheme]
    return {**given, "EMAIL_PORT": port, "EMAIL_TIMEOUT": 10, "DEFAULT_FROM_EMAIL": sender}
