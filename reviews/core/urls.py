from django.urls import path

from reviews.core.views import health

API_SECTION = "The site"

site_urls = [
    path("healthz", health.Health.as_view(), name="health"),
    path("readyz", health.Readiness.as_view(), name="readiness"),
]
