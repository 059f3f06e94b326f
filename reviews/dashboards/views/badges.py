from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone

from reviews.core.links import absolute
from reviews.core.renderers import Svg
from reviews.core.views import (
    ApiDocs,
    ExportableResource,
    ListCreateResource,
    WritableResource,
)
from reviews.dashboards.operations import create_badge, revoke_badge
from reviews.dashboards.queries.badges import (
    BadgeText,
    badge_text,
    badge_text_for_secret,
    badges_of,
    find_badge,
)
from reviews.dashboards.serializers.badges import (
    BadgeDocument,
    BadgeLink,
    BadgeLinkFilters,
    BadgeLinkInput,
    NewBadgeLink,
)
from reviews.lib.errors import FieldError, Invalid, NotFound
from reviews.models import Badge
from reviews.projects.queries.subjects import find_subject
from reviews.projects.views.base import ProjectResource, SubjectResource


class BadgeResource(ExportableResource):
    template_name = "dashboards/badge.html"
    export_renderers = (Svg,)
    serializer_class = BadgeDocument

    def export(self) -> HttpResponse:
        return HttpResponse(
            render_to_string("dashboards/parts/badge.svg", self.get_document()), content_type=Svg.media_type
        )

    def get_context_data(self) -> dict[str, Any]:
        return {
            **super().get_context_data(),
            "image": absolute(self.request, f"{self.request.path}?format=svg"),
        }


class ProjectBadge(BadgeResource, ProjectResource):
    tab = "overview"
    read_docs = ApiDocs(
        "get_project_badge",
        "a README should show how a public project stands, as an image",
        not_for="a private project, which needs `create_badge_link`",
    )

    def read(self) -> BadgeText:
        return badge_text(self.viewer, self.project, None, timezone.now())


class SubjectBadge(BadgeResource, SubjectResource):
    read_docs = ApiDocs(
        "get_subject_badge",
        "a README should show one subject's bucket and total, as an image",
        not_for="a subject of a private project, which needs `create_badge_link`",
    )

    def read(self) -> BadgeText:
        return badge_text(self.viewer, self.project, self.subject, timezone.now())


class SecretBadge(BadgeResource):
    layout = "layouts/narrow.html"
    logs_reads = False
    read_docs = ApiDocs(
        "get_linked_badge",
        "you hold a badge's secret address, and have no account to send",
        not_for="anything more than the badge, which that address never gives",
    )

    def read(self) -> BadgeText:
        return badge_text_for_secret(self.kwargs["secret"], timezone.now())


class BadgeLinkList(ProjectResource, ListCreateResource):
    template_name = "dashboards/badge_links.html"
    tab = "overview"
    filter_class = BadgeLinkFilters
    serializer_class = BadgeLink
    input_serializer_class = BadgeLinkInput
    response_serializer_class = NewBadgeLink
    secret_keys = ("link",)
    success_message = "Use this as the address of an image. It is shown only this once."
    read_docs = ApiDocs(
        "list_badge_links",
        "a manager wants to know which secret badge addresses are in use",
        not_for="the addresses themselves, which are shown only once",
    )
    write_docs = ApiDocs(
        "create_badge_link",
        "a private project's badge should show where nobody is signed in",
        not_for="a public project, whose badge needs no secret",
        example={"label": "README"},
    )

    def read(self) -> QuerySet[Badge]:
        return badges_of(self.viewer, self.project).filter(ended_at=None)

    def get_initial(self) -> dict[str, Any]:
        return {"subject": self.filter_values.get("subject")}

    def write(self, subject: str = "", label: str = "") -> Badge:
        try:
            about = find_subject(self.viewer, self.project, subject) if subject else None
        except NotFound as absent:
            raise Invalid(FieldError("/subject", f"{absent.detail} {absent.suggestion}")) from None
        return create_badge(viewer=self.viewer, project=self.project, subject=about, label=label)


class RevokeBadgeLink(ProjectResource, WritableResource):
    template_name = "dashboards/badge_link_revoke.html"
    tab = "overview"
    serializer_class = BadgeLink
    success_route = "badge-links"
    success_message = "Badge address revoked."
    write_docs = ApiDocs(
        "revoke_badge_link",
        "a secret badge address has spread too far, or is no longer needed",
        not_for="a public project's badge, which follows its visibility",
    )

    def read(self) -> Badge:
        return find_badge(self.viewer, self.project, self.kwargs["badge"])

    def write(self) -> Badge:
        return revoke_badge(viewer=self.viewer, badge=self.read())
