"""Every setting that an operator can change comes from the environment; docs/operating.md lists them."""

from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from portal import environment
from portal.logs import logging_settings
from reviews.lib import limits

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside this package. A checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = environment.data_dir()
PUBLIC_URL = environment.public_url()
REDIS_URL = environment.redis_url()
SWEEP_SECONDS = environment.whole_number("ANCHORLINE_SWEEP_SECONDS", 60, least=1)
DAILY_QUOTAS = {
    "writes": environment.whole_number("ANCHORLINE_WRITE_QUOTA", 5000, least=1),
    "reports": environment.whole_number("ANCHORLINE_REPORT_QUOTA", 100_000, least=1),
}
FETCH_MINUTES = environment.whole_number("ANCHORLINE_FETCH_MINUTES", 10, least=1)
REPOSITORY_BYTES = 2**20 * environment.whole_number("ANCHORLINE_REPOSITORY_MIB", 2048, least=1)
SINGLE_SIGN_ON = environment.single_sign_on()
_MAIL = environment.mail()
HAS_MAIL = _MAIL is not None
globals().update(_MAIL or {})
_PROXIES = environment.whole_number("ANCHORLINE_PROXIES", 0)

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "portal.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "oauth2_provider",
    "template_partials",
    "portal",
    "reviews",
    "scoring",
]

MIDDLEWARE = [
    "reviews.core.telemetry.observe_requests",
    "reviews.core.middleware.read_as_utf8",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials", "reviews.templatetags.anchorline"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Served from where they are installed, so there is nothing to collect.
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "reviews.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
SESSION_ENGINE = "reviews.core.sessions"
# A cookie and never the session, since a message can hold a secret that must not be stored.
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
REST_FRAMEWORK = {"NUM_PROXIES": _PROXIES}

_public_host = urlsplit(PUBLIC_URL).hostname
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public_host:
    ALLOWED_HOSTS.append(f"[{_public_host}]" if ":" in _public_host else _public_host)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
# Cookies ignore the port, so Django's usual names would collide with any other Django site on localhost.
SESSION_COOKIE_NAME = "anchorline_session"
CSRF_COOKIE_NAME = "anchorline_csrf"
if _PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# The proxy redirects to https, so health checks can reach this port. HSTS leaves subdomains alone.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
# OAuth redirects may use http, but reviews.oauth.addresses allows that only on loopback.
SILENCED_SYSTEM_CHECKS += ["oauth2_provider.W008"]
APPEND_SLASH = False
# Each resource has a limit of its own, which is checked first.
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.IMPORT_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.FORM_FIELDS
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Every model of the toolkit is swapped for one of ours, which leaves it no tables to migrate or back up.
MIGRATION_MODULES = {"oauth2_provider": None}
OAUTH2_PROVIDER_APPLICATION_MODEL = "reviews.OAuthClient"
OAUTH2_PROVIDER_GRANT_MODEL = "reviews.OAuthCode"
OAUTH2_PROVIDER_DEVICE_GRANT_MODEL = "reviews.OAuthDeviceCode"
OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL = "reviews.OAuthAccessToken"  # noqa: S105
OAUTH2_PROVIDER_REFRESH_TOKEN_MODEL = "reviews.OAuthRefreshToken"  # noqa: S105
OAUTH2_PROVIDER_ID_TOKEN_MODEL = "reviews.OAuthIDToken"  # noqa: S105
OAUTH2_PROVIDER = {
    "OAUTH2_VALIDATOR_CLASS": "reviews.oauth.validator.Validator",
    "ACCESS_TOKEN_GENERATOR": "reviews.oauth.validator.new_access_token",
    "REFRESH_TOKEN_GENERATOR": "reviews.oauth.validator.new_refresh_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": int(limits.OAUTH_ACCESS_TOKEN_LIFETIME.total_seconds()),
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "OAUTH_PRE_TOKEN_VALIDATION": [],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}

# Without Redis, tasks run in the process that enqueues them.
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_EAGER_PROPAGATES = True
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
# A request must not wait for a broker that is down. The sweep picks up the lost task.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "reviews.tasks.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}
}

if SINGLE_SIGN_ON:
    INSTALLED_APPS += [
        "allauth",
        "allauth.account",
        "allauth.socialaccount",
        "allauth.socialaccount.providers.openid_connect",
    ]
    MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware"]
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if SESSION_COOKIE_SECURE else "http"
    ACCOUNT_USER_MODEL_EMAIL_FIELD = None
    SOCIALACCOUNT_ADAPTER = "portal.sso.Adapter"
    # Sign in through a link, since the CSP stops a form from redirecting to another site.
    SOCIALACCOUNT_LOGIN_ON_GET = True
    _client = {
        "provider_id": "sso",
        "client_id": SINGLE_SIGN_ON.client_id,
        "secret": SINGLE_SIGN_ON.client_secret,
        "settings": {
            "server_url": SINGLE_SIGN_ON.issuer,
            "scope": ["openid", "profile", "email", *SINGLE_SIGN_ON.scopes],
            "oauth_pkce_enabled": True,
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_client]}}

LOGGING = logging_settings()
