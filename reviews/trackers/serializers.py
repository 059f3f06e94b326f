from typing import Any

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.core import fields
from reviews.core.filters import PageFilters
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Issue, Scope, Subject, Tracker
from reviews.repositories.queries import granted_connections
from reviews.trackers.queries import Tracking


class IssueDocument(OutputSerializer):
    href = fields.ProjectLinkField("track-subject", "subject.slug")
    subject = CharField(source="subject.slug")
    title = CharField(source="subject.title")
    tracker_url = fields.NullableTextField(source="url", help_text="Null until the tracker has opened it.")
    path = CharField(source="destination.path", help_text="Its repository, or its Jira project's key.")
    state = fields.EnumField(Issue.State.values)
    state_text = CharField(source="get_state_display")
    needs_confirming = fields.BooleanField(
        source="destination.needs_confirming",
        help_text="The tracker is public and the project is not, so nothing is sent until a manager agrees.",
    )
    error = SerializerMethodField(help_text="Why it may not be up to date.")
    is_syncing = SerializerMethodField(help_text="A job is on its way to the tracker.")
    checked_at = fields.DateTimeField(allow_null=True)

    def get_error(self, issue: Issue) -> str | None:
        connection = issue.destination.connection
        return issue.error or (connection and connection.error) or issue.destination.error or None

    def get_is_syncing(self, issue: Issue) -> bool:
        return issue.job_id is not None and not self.get_error(issue)


class TrackingDocument(OutputSerializer):
    href = fields.ProjectLinkField("track-subject", "subject.slug")
    tracker_url = SerializerMethodField(help_text="Null until the tracker has opened it.")
    connection = CharField(source="address.connection.slug", allow_null=True)
    path = CharField(source="address.path", allow_null=True, help_text="Where its issue is, or would go.")
    issue = IssueDocument(allow_null=True)

    def get_tracker_url(self, tracking: Tracking) -> str | None:
        return tracking.issue.url or None if tracking.issue else None


class WithTrackerUrl(OutputSerializer):
    tracker_url = SerializerMethodField(help_text="Its issue's address. Only members see it.")

    def get_tracker_url(self, subject: Subject) -> str | None:
        is_member = self.context["viewer"].role_in(subject.project)
        issue = getattr(subject, "issue", None) if is_member else None
        return issue.url or None if issue else None


class TrackInput(InputSerializer):
    confirm_public = fields.BooleanField(
        required=False,
        label="Let anyone read this project’s issues there",
        help_text="Only a manager can. It holds for all of the project’s issues there.",
    )


class IssueFilters(PageFilters):
    state = fields.ChoiceField(
        Issue.State.values, required=False, lookup="state", description="Where it stands."
    )


class TrackerDocument(OutputSerializer):
    href = fields.ProjectLinkField("tracker")
    connection = CharField(source="connection.slug", allow_null=True)
    path = fields.NullableTextField(help_text="Null if each issue goes to its subject's repository.")
    issue_type = CharField()
    rule = fields.EnumField(Tracker.Rule.values)


class TrackerChanges(InputSerializer):
    path = fields.SingleLineField(
        max_length=limits.PATH,
        label="Repository or Jira project",
        help_text="A path like owner/name, or a key like SHOP. Issues that exist stay where they are.",
        example="company/backlog",
        **fields.OPTIONAL,
    )
    issue_type = fields.SingleLineField(
        max_length=limits.TITLE, help_text="Only Jira uses it.", example="Task"
    )
    rule = fields.ChoiceField(
        Tracker.Rule.choices,
        label="Open an issue",
        help_text="Also for those that are there already, unless they are waived.",
        style={"widget": "radios"},
    )

    def get_fields(self) -> dict[str, Any]:
        def connections() -> list[tuple[str, str]]:
            viewer, project = self.context["viewer"], self.context["project"]
            granted = granted_connections(viewer, project) if viewer.can(Scope.MANAGE, project) else ()
            return [
                ("", "Each subject’s own repository"),
                *((each.slug, f"{each.slug} ({each.url})") for each in granted),
            ]

        connection = fields.ChoiceField(
            connections,
            label="Issues go to",
            help_text="A site admin grants connections to a project.",
            style={"widget": "select", "never_optional": True},
            **fields.OPTIONAL,
        )
        return {"connection": connection, **super().get_fields()}
