from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from rest_framework.serializers import CharField, DateTimeField, IntegerField

from reviews.accounts.serializers import Author
from reviews.core.fields import Computed, Line, OneOf
from reviews.core.links import absolute, path_to
from reviews.core.renderers import Svg
from reviews.core.serializers import SHOWN_ONCE, Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid, NotFound
from reviews.models import Badge
from reviews.operations.badges import create_badge, revoke_badge
from reviews.projects.queries.subjects import find_subject
from reviews.projects.views.base import InProject, InSubject
from reviews.queries.badges import Face, badges_of, face_of, face_with_secret, find_badge
from scoring.buckets import Bucket

_LABEL = "agent readiness"


class BadgeDocument(Output):
    label = CharField(default=_LABEL)  # type: ignore[assignment]
    message = CharField()
    bucket = OneOf(Bucket, allow_null=True)


class ShowsBadge(Resource):
    template = "badge.html"
    exports = (Svg,)
    output = BadgeDocument

    def export(self) -> HttpResponse:
        return HttpResponse(render_to_string("parts/badge.svg", self.document()), content_type=Svg.media_type)

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "image": absolute(self.request, f"{self.request.path}?format=svg")}


class ProjectBadge(ShowsBadge, InProject):
    tab = "overview"

    def read(self) -> Face:
        return face_of(self.viewer, self.project, None, timezone.now())


class SubjectBadge(ShowsBadge, InSubject):
    def read(self) -> Face:
        return face_of(self.viewer, self.project, self.subject, timezone.now())


class SecretBadge(ShowsBadge):
    layout = "layouts/narrow.html"
    observed = False

    def read(self) -> Face:
        return face_with_secret(self.kwargs["secret"], timezone.now())


class BadgeLinkInput(Input):
    subject = Line(
        max_length=limits.SLUG,
        required=False,
        help_text="Its slug. Left empty, the badge is the whole project's.",
    )
    label = Line(  # type: ignore[assignment]
        max_length=limits.TITLE, required=False, allow_blank=True, label="Where it is used"
    )


class BadgeLink(Output):
    ref = CharField()
    id = IntegerField()
    label = CharField()  # type: ignore[assignment]
    subject = CharField(source="subject.slug", allow_null=True)
    created_by = Author(allow_null=True)
    created_at = DateTimeField()
    revoked_at = DateTimeField(source="ended_at", allow_null=True)


class NewBadgeLink(BadgeLink):
    link = Computed(str | None, help_text=SHOWN_ONCE)

    def get_link(self, badge: Badge) -> str:
        return absolute(self.context["request"], f"{path_to('secret-badge', badge.secret)}?format=svg")


class BadgeLinkFilters(PageFilters):
    subject = Line(max_length=limits.SLUG, required=False)


class BadgeLinkList(InProject, ListResource):
    template = "badge_links.html"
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


class RevokeBadgeLink(InProject):
    template = "badge_link_revoke.html"
    tab = "overview"
    output = BadgeLink
    input = NoInput

    def read(self) -> Badge:
        return find_badge(self.viewer, self.project, self.kwargs["badge"])

    def write(self) -> Badge:
        return revoke_badge(viewer=self.viewer, badge=self.read())

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("badge-links"), "Badge address revoked."
