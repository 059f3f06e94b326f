from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse

from reviews.accounts.operations.mailed_links import ask_to_confirm_address
from reviews.core.schema.docs import ApiDocs
from reviews.core.serializers import Document
from reviews.core.viewer import Viewer
from reviews.core.views.lists import ListResource
from reviews.core.views.writing import WritableResource
from reviews.models import Account, MailFrequency, Notification
from reviews.notifications import serializers
from reviews.notifications.operations.mailing import choose_mail
from reviews.notifications.operations.reading import mark_read
from reviews.notifications.queries import manages_any, notifications_of
from reviews.notifications.unsubscribing import CHOICES, read_link


class NotificationList(ListResource, WritableResource):
    template_name = "notifications/notifications.html"
    filter_class = serializers.NotificationFilters
    serializer_class = serializers.NotificationDocument
    input_serializer_class = serializers.ReadInput
    response_serializer_class = serializers.Unread
    quota_kind = None
    success_message = ""
    read_docs = ApiDocs(
        "list_notifications",
        "you want what has happened to your own and your teams' subjects, newest first",
        not_for="what still waits for you, which `list_inbox` gives",
    )
    write_docs = ApiDocs(
        "mark_notifications_read",
        "you have seen some or all of your notifications",
        not_for="stopping their mail, which `edit_mail_settings` does",
    )

    def read(self) -> QuerySet[Notification]:
        return notifications_of(self.viewer)

    def write(self, **chosen: Any) -> dict[str, int]:
        return {"unread": mark_read(viewer=self.viewer, **chosen)}


class OwnMailSettings(WritableResource):
    template_name = "notifications/mail_settings.html"
    serializer_class = serializers.MailSettings
    input_serializer_class = serializers.MailChanges
    partial_update = True
    new_address = ""
    read_docs = ApiDocs(
        "get_mail_settings",
        "you want to know where and how often your notifications are mailed",
        not_for="the notifications themselves, which `list_notifications` gives",
    )
    write_docs = ApiDocs(
        "edit_mail_settings",
        "you want mail at once, in a digest or not at all, or a weekly report",
        not_for="another person's address, which a site admin sets with `edit_person`",
        example={"frequency": "daily"},
    )

    def read(self) -> Account:
        return self.viewer.signed_in

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "is_manager": lambda: manages_any(self.viewer)}

    def write(self, email: str | None = None, **choices: Any) -> Account:
        choose_mail(viewer=self.viewer, **choices)
        if email and email != self.viewer.signed_in.email:
            ask_to_confirm_address(viewer=self.viewer, email=email)
            self.new_address = email
        return self.read()

    def get_success_message(self, document: Document) -> str:
        return (
            f"Saved. To use {self.new_address}, open the link that was sent there."
            if self.new_address
            else "Saved."
        )


class Unsubscribe(WritableResource):
    """A mail program posts here by itself, as RFC 8058 has it: with no cookie, and following no redirect."""

    template_name = "notifications/unsubscribe.html"
    layout = "layouts/narrow.html"
    serializer_class = serializers.Subscription
    quota_kind = None
    logs_reads = False
    read_docs = ApiDocs(
        "get_subscription",
        "you hold the link at the foot of a mail, and want to know what it stops",
        not_for="stopping it, since reading changes nothing",
    )
    write_docs = ApiDocs(
        "stop_mail",
        "you hold the link at the foot of a mail, and want no more of that kind",
        not_for="choosing a digest, which `edit_mail_settings` does",
        caller="anyone",
    )

    @cached_property
    def link(self) -> tuple[Account, str]:
        return read_link(self.kwargs["secret"])

    def read(self) -> dict[str, Any]:
        account, what = self.link
        is_stopped = (
            account.next_report_at is None
            if what == "report"
            else account.mail_frequency == MailFrequency.NONE
        )
        return {"mail": what, "is_stopped": is_stopped}

    def check_write_permission(self) -> None:
        self.read()

    def needs_csrf_token(self) -> bool:
        return False

    def parse_form(self, form: Any) -> dict[str, Any]:
        return {}

    def write(self) -> dict[str, Any]:
        account, what = self.link
        choose_mail(viewer=Viewer(account, trace_id=self.viewer.trace_id), **CHOICES[what])
        return self.read()

    def form_valid(self, document: Document) -> HttpResponse:
        return self.render_page()
