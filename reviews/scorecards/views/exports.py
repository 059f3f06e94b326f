"""Subjects as the project rubric's JSON scorecard, and as the files that are written from it."""

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

from reviews.core.renderers import Csv, Markdown, Zip
from reviews.core.views.exports import as_download
from reviews.core.views.lists import ListResource
from reviews.lib.errors import NotFound
from reviews.models import Subject
from reviews.projects.queries.subjects import active_subjects, with_scores
from reviews.projects.views.base import ProjectResource, SubjectResource
from reviews.scorecards.formats.writing import as_folder, as_markdown, as_spreadsheet
from reviews.scorecards.serializers.exports import ExportFilters, Scorecard

_SUBJECTS_PER_QUERY = 200


class SubjectScorecard(SubjectResource):
    template = "scorecards/scorecard.html"
    exports = (Markdown,)
    output = Scorecard

    def read(self) -> Subject:
        if self.subject.is_task:
            raise NotFound(
                "A task has no scorecard, since runs score it.", suggestion="Read its page as JSON."
            )
        return self.subject

    def export(self) -> HttpResponseBase:
        response = HttpResponse(as_markdown(self.document()), content_type="text/markdown; charset=utf-8")
        return as_download(response, f"{self.subject.slug}.md")

    def frame(self) -> dict[str, object]:
        return {**super().frame(), "markdown": as_markdown(self.document())}


class ProjectScorecards(ProjectResource, ListResource):
    template = "scorecards/scorecards.html"
    tab = "subjects"
    exports = (Csv, Zip)
    filters = ExportFilters
    output = Scorecard
    order = ("id",)

    def read(self) -> QuerySet[Subject]:
        return with_scores(active_subjects(self.viewer, self.project))

    def export(self) -> HttpResponseBase:
        subjects = self.read().order_by("id").iterator(_SUBJECTS_PER_QUERY)
        cards, kind = map(self.output().to_representation, subjects), self.request.accepted_renderer
        content = as_spreadsheet(cards) if isinstance(kind, Csv) else as_folder(cards, self.chosen["files"])
        response = StreamingHttpResponse(
            content, content_type=kind.media_type + "; charset=utf-8" * isinstance(kind, Csv)
        )
        return as_download(response, f"{self.project.slug}-scorecards.{kind.format}")
