from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone

from reviews.core.links import absolute
from reviews.core.renderers import Svg
from reviews.core.serializers import Document, NoInput
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.dashboards.operations import create_badge, revoke_badge
from reviews.dashboards.queries.badges import Face, badges_of, face_of, face_with_secret, find_badge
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


class BadgeResource(Resource):
    template = "dashboards/badge.html"
    exports = (Svg,)
    output = BadgeDocument

    def export(self) -> HttpResponse:
        return HttpResponse(
            render_to_string("dashboards/parts/badge.svg", self.document()), content_type=Svg.media_type
        )

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "image": absolute(self.request, f"{self.request.path}?format=svg")}


class ProjectBadge(BadgeResource, ProjectResource):
    tab = "overview"

    def read(self) -> Face:
        return face_of(self.viewer, self.project, None, timezone.now())


class SubjectBadge(BadgeResource, SubjectResource):
    def read(self) -> Face:
        return face_of(self.viewer, self.project, self.subject, timezone.now())


class SecretBadge(BadgeResource):
    layout = "layouts/narrow.html"
    observed = False

    def read(self) -> Face:
        return face_with_secret(self.kwargs["secret"], timezone.now())


class BadgeLinkList(ProjectResource, ListResource):
    template = "dashboards/badge_links.html"
    tab = "overview"
    filters = BadgeLinkFilters
    output = BadgeLink
    input = BadgeLinkInput
    answer = NewBadgeLink
    secret_keys = ("link",)

    def read(self) -> QuerySet[Badge]:
        live = badges_of(self.viewer, self.project).filter(ended_at=None)
        return live.filter(subject__slug=self.chosen["subject"]) if "subject" in self.chosen else live

    def initial_values(self, doc: Document) -> dict[str, Any]:
        return {"subject": self.chosen.get("subject")}

    def write(self, subject: str = "", label: str = "") -> Badge:
        try:
            about = find_subject(self.viewer, self.project, subject) if subject else None
        except NotFound as absent:
            raise Invalid(FieldError("/subject", f"{absent.detail} {absent.suggestion}")) from None
        return create_badge(viewer=self.viewer, project=self.project, subject=about, label=label)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.request.path, "Use this as the address of an image. It is shown only this once."


class RevokeBadgeLink(ProjectResource):
    template = "dashboards/badge_link_revoke.html"
    tab = "overview"
    output = BadgeLink
    input = NoInput

    def read(self) -> Badge:
        return find_badge(self.viewer, self.project, self.kwargs["badge"])

    def write(self) -> Badge:
        return revoke_badge(viewer=self.viewer, badge=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("badge-links"), "Badge address revoked."
