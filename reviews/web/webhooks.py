from functools import cached_property
from typing import Any, ClassVar, TypedDict

from django.db.models import QuerySet
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.core.fields import Choice, Computed, Flag, Line, Many, OneOf, Parsed, Shaped
from reviews.core.links import path_to
from reviews.core.serializers import SHOWN_ONCE, Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.lib.url_parsing import complete_url
from reviews.models import Job, Notice, Webhook
from reviews.operations.deliveries import body_of
from reviews.operations.webhooks import (
    create_webhook,
    edit_webhook,
    remove_webhook,
    retry_delivery,
    try_webhook,
)
from reviews.projects.views.base import InProject
from reviews.queries.webhooks import deliveries_of, find_delivery, find_webhook, webhooks_of


class WebhookDocument(Output):
    ref = CharField()
    id = IntegerField()
    href = SerializerMethodField()
    name = CharField()
    host = CharField(help_text="The rest of the address is never shown, since it is often a secret.")
    style = OneOf(Webhook.Style.values)  # type: ignore[assignment]
    events = ListField(child=OneOf(Notice.values))
    allow_private = BooleanField()
    paused = BooleanField()
    last_delivery = CharField(allow_null=True, help_text="Its state.")
    created_at = DateTimeField()

    def get_href(self, webhook: Webhook) -> str:
        return path_to("webhook", self.context["project"].slug, webhook.pk)


class NewWebhook(WebhookDocument):
    secret = CharField(allow_null=True, help_text=f"What deliveries are signed with. {SHOWN_ONCE}")


class WebhookSettings(Input):
    name = Line(max_length=limits.TITLE, required=False, allow_blank=True)
    events = Many(
        child=Choice(Notice.choices),
        allow_empty=False,
        max_length=len(Notice),
        default=Notice.values,
        label="Tell it when",
        style={"widget": "checkboxes"},
    )
    allow_private = Flag(required=False, label="Allow a private address", help_text="Only a site admin can.")


class WebhookInput(WebhookSettings):
    url = Parsed(
        complete_url,
        max_length=limits.URL,
        label="Address",
        style={"placeholder": "https://example.com/hook"},
    )
    style = Choice(
        Webhook.Style.choices, default=Webhook.Style.STANDARD.value, label="Send", style={"widget": "radios"}
    )  # type: ignore[assignment]


class WebhookChanges(WebhookSettings):
    paused = Flag(help_text="What happens meanwhile is not sent later.")


class WebhookList(InProject, ListResource):
    template = "webhooks.html"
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


class OfWebhook(InProject):
    tab = "webhooks"
    looked_up = ("project", "webhook")
    output: ClassVar[type[Output]] = WebhookDocument

    @cached_property
    def webhook(self) -> Webhook:
        return find_webhook(self.viewer, self.project, self.kwargs["webhook"])

    def read(self) -> Any:
        return self.webhook

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "webhook": self.serialize(WebhookDocument, self.webhook)}

    def webhook_path(self, name: str = "webhook") -> str:
        return self.project_path(name, self.webhook.pk)


class DeliveryAttempt(TypedDict):
    at: str
    status: int | None
    error: str | None


class DeliveryDocument(Output):
    ref = CharField()
    id = IntegerField()
    message_id = CharField(
        source="payload.id", help_text="Its `webhook-id` header, the same at each attempt."
    )
    type = CharField(source="payload.type")
    text = CharField(source="payload.data.text")
    state = OneOf(Job.State.values)
    next_attempt_at = SerializerMethodField()
    attempts = Shaped(list[DeliveryAttempt])
    body = Computed(dict[str, Any])
    created_at = DateTimeField()

    def get_next_attempt_at(self, job: Job) -> str | None:
        return DateTimeField().to_representation(job.run_at) if job.state == Job.State.WAITING else None

    def get_body(self, job: Job) -> dict[str, object]:
        return body_of(job)


class DeliveryFilters(PageFilters):
    state = Choice(Job.State.values, required=False)


class DeliveryList(OfWebhook, ListResource):
    template = "deliveries.html"
    filters = DeliveryFilters
    output = DeliveryDocument

    def read(self) -> QuerySet[Job]:
        deliveries = deliveries_of(self.viewer, self.webhook)
        return deliveries.filter(state=self.chosen["state"]) if "state" in self.chosen else deliveries

    def path(self) -> str:
        return self.webhook_path("deliveries")


class WebhookDetail(OfWebhook):
    template = "webhook.html"
    input = WebhookChanges
    edits = True

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "deliveries": self.panel(DeliveryList, limit=15)}

    def write(self, **changes: Any) -> Webhook:
        return edit_webhook(viewer=self.viewer, webhook=self.webhook, **changes)


class TryWebhook(OfWebhook):
    template = "webhook_test.html"
    input = NoInput
    answer = DeliveryDocument
    creates = True

    def write(self) -> Job:
        job = try_webhook(viewer=self.viewer, webhook=self.webhook)
        return find_delivery(self.viewer, self.webhook, job.pk)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.webhook_path(), "A test is on its way."


class RemoveWebhook(OfWebhook):
    template = "webhook_remove.html"
    input = NoInput

    def write(self) -> Webhook:
        return remove_webhook(viewer=self.viewer, webhook=self.webhook)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("webhooks"), "Webhook removed."


class RetryDelivery(OfWebhook):
    template = "delivery_retry.html"
    output = DeliveryDocument
    input = NoInput

    def read(self) -> Job:
        return find_delivery(self.viewer, self.webhook, self.kwargs["delivery"])

    def write(self) -> Job:
        return retry_delivery(viewer=self.viewer, webhook=self.webhook, delivery=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.webhook_path(), "It is on its way again."
