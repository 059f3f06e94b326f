from importlib import import_module

from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "reviews"

    def ready(self) -> None:
        # Operations enqueue tasks by name, so every process must have them registered.
        import_module("reviews.tasks")
