from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet

from reviews.core.serializers import Document, NoInput, OutputSerializer
from reviews.core.views.lists import ListResource
from reviews.models import Job, Webhook
from reviews.projects.views.base import ProjectResource
from reviews.webhooks.operations.webhooks import (
    create_webhook,
    edit_webhook,
    remove_webhook,
    retry_delivery,
    try_webhook,
)
from reviews.webhooks.queries import deliveries_of, find_delivery, find_webhook, webhooks_of
from reviews.webhooks.serializers import (
    DeliveryDocument,
    DeliveryFilters,
    NewWebhook,
    WebhookChanges,
    WebhookDocument,
    WebhookInput,
)


class WebhookList(ProjectResource, ListResource):
    template = "webhooks/webhooks.html"
    tab = "webhooks"
    output = WebhookDocument
    input = WebhookInput
    answer = NewWebhook
    secret_keys = ("secret",)

    def read(self) -> QuerySet[Webhook]:
        return webhooks_of(self.viewer, self.project)

    def write(self, **data: Any) -> Webhook:
        return create_webhook(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer[
            "href"
        ], "Webhook added. Deliveries are signed with this secret, which is shown only this once."


class WebhookResource(ProjectResource):
    tab = "webhooks"
    looked_up = ("project", "webhook")
    output: ClassVar[type[OutputSerializer]] = WebhookDocument

    @cached_property
    def webhook(self) -> Webhook:
        return find_webhook(self.viewer, self.project, self.kwargs["webhook"])

    def read(self) -> Any:
        return self.webhook

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "webhook": self.serialize(WebhookDocument, self.webhook)}

    def webhook_path(self, name: str = "webhook") -> str:
        return self.project_path(name, self.webhook.pk)


class DeliveryList(WebhookResource, ListResource):
    template = "webhooks/deliveries.html"
    filters = DeliveryFilters
    output = DeliveryDocument

    def read(self) -> QuerySet[Job]:
        deliveries = deliveries_of(self.viewer, self.webhook)
        return deliveries.filter(state=self.chosen["state"]) if "state" in self.chosen else deliveries

    def path(self) -> str:
        return self.webhook_path("deliveries")


class WebhookDetail(WebhookResource):
    template = "webhooks/webhook.html"
    input = WebhookChanges
    edits = True

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "deliveries": self.panel(DeliveryList, limit=15)}

    def write(self, **changes: Any) -> Webhook:
        return edit_webhook(viewer=self.viewer, webhook=self.webhook, **changes)


class TryWebhook(WebhookResource):
    template = "webhooks/webhook_test.html"
    input = NoInput
    answer = DeliveryDocument
    creates = True

    def write(self) -> Job:
        job = try_webhook(viewer=self.viewer, webhook=self.webhook)
        return find_delivery(self.viewer, self.webhook, job.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.webhook_path(), "A test is on its way."


class RemoveWebhook(WebhookResource):
    template = "webhooks/webhook_remove.html"
    input = NoInput

    def write(self) -> Webhook:
        return remove_webhook(viewer=self.viewer, webhook=self.webhook)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("webhooks"), "Webhook removed."


class RetryDelivery(WebhookResource):
    template = "webhooks/delivery_retry.html"
    output = DeliveryDocument
    input = NoInput

    def read(self) -> Job:
        return find_delivery(self.viewer, self.webhook, self.kwargs["delivery"])

    def write(self) -> Job:
        return retry_delivery(viewer=self.viewer, webhook=self.webhook, delivery=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.webhook_path(), "It is on its way again."
