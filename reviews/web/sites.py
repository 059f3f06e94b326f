"""Adding a site: its address, a preview of its pages, and the subjects made of them."""

from functools import cached_property
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from rest_framework.serializers import CharField, IntegerField, SerializerMethodField

from reviews.core.fields import Later, Line, Many, Parsed, Shaped
from reviews.core.serializers import Document, Input, Output
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.lib.url_parsing import complete_url
from reviews.models import Job, Scope
from reviews.operations.sites import AddedPages, add_pages, ask_for_pages
from reviews.projects.queries.jobs import find_job, jobs_of
from reviews.projects.serializers.jobs import JobDocument
from reviews.projects.serializers.pasting import AddedSubject
from reviews.projects.views.base import InProject
from reviews.queries.sites import Preview, preview_site
from reviews.web.probe_batches import BatchSummary

_PAGE_RUBRIC = "agent-first-page"
_SHOWN = 100


class SiteSummary(JobDocument):
    url = CharField(source="payload.url")


class SiteInput(Input):
    url = Parsed(
        complete_url,
        max_length=limits.URL,
        label="Site or sitemap",
        help_text="You choose among its pages before any is added.",
        style={"placeholder": "https://example.com"},
    )


class SiteList(InProject, ListResource):
    template = "sites.html"
    tab = "probes"
    output = SiteSummary
    write_scope = Scope.REVIEW
    input = SiteInput

    def read(self) -> QuerySet[Job]:
        return jobs_of(self.viewer, self.project, Job.Kind.SITE).defer("result")

    def write(self, url: str) -> Job:
        return ask_for_pages(viewer=self.viewer, project=self.project, url=url)

    def landing(self, answer: Document) -> tuple[str, str]:
        return answer["href"], ""


class Patterns(Many):
    """A list or, as a query gives it, text with spaces or commas between them."""

    def __init__(self, **kwargs: Any) -> None:
        child = Line(max_length=limits.PATH)
        super().__init__(child=child, max_length=limits.PATTERNS, required=False, **kwargs)

    def to_internal_value(self, data: Any) -> list[Any]:
        given = [data] if isinstance(data, str) else data
        if isinstance(given, list) and all(isinstance(each, str) for each in given):
            given = " ".join(given).replace(",", " ").split()
        return super().to_internal_value(given)


class Choosing(Input):
    include = Patterns(help_text="Paths like /docs, each with all below it. * stands for anything.")
    exclude = Patterns()
    rubric = Line(max_length=limits.SLUG, default=_PAGE_RUBRIC)


class Section(TypedDict):
    pattern: str
    pages: int


class ListedPage(TypedDict):
    url: str
    new: bool


class SiteDocument(Output):
    sitemaps = Shaped(list[str], source="job.result.sitemaps", default=list)
    warnings = Shaped(list[str], source="job.result.warnings", default=list)
    counts = SerializerMethodField(help_text="Pages listed, chosen, not yet subjects, and added at one time.")
    sections = SerializerMethodField()
    pages = SerializerMethodField(help_text="The first 100 that are chosen, the new ones first.")

    def get_fields(self) -> dict[str, Any]:
        of_job = {name: Later(field) for name, field in SiteSummary().fields.items()}
        return {**of_job, **super().get_fields()}

    def to_representation(self, instance: Preview) -> Document:
        summary = SiteSummary(context=self.context).to_representation(instance.job)
        return {**summary, **super().to_representation(instance)}

    def get_counts(self, preview: Preview) -> dict[str, int]:
        return {name: len(getattr(preview, name)) for name in ("listed", "chosen", "new", "to_add")}

    def get_sections(self, preview: Preview) -> list[Section]:
        return [{"pattern": pattern, "pages": count} for pattern, count in preview.sections]

    def get_pages(self, preview: Preview) -> list[ListedPage]:
        new_first = sorted(preview.chosen, key=lambda each: each.address_key in preview.taken)
        return [
            {"url": each.url, "new": each.address_key not in preview.taken} for each in new_first[:_SHOWN]
        ]


class SiteDetail(InProject):
    template = "site.html"
    fragment = "results"
    tab = "probes"
    filters = Choosing
    output = SiteDocument

    @cached_property
    def site(self) -> Job:
        return find_job(self.viewer, self.project, Job.Kind.SITE, self.kwargs["site"])

    def read(self) -> Preview:
        return preview_site(self.viewer, self.site, **self.chosen)


class AddedPagesDocument(Output):
    ref = CharField(source="batch.ref")
    batch = BatchSummary(help_text="The probe of the new subjects.")
    created = AddedSubject(many=True)
    left = IntegerField(help_text="Chosen pages that did not fit. Post again to add them.")


class AddPages(SiteDetail):
    write_scope = Scope.REVIEW
    input = Choosing
    answer = AddedPagesDocument
    creates = True

    def form_page(self) -> type[Resource]:
        return SiteDetail

    def form_filters(self) -> dict[str, str]:
        return {name: self.posted_form.get(name, "") for name in ("include", "exclude", "rubric")}

    def write(self, **choice: Any) -> AddedPages:
        return add_pages(viewer=self.viewer, site=self.site, **choice)

    def landing(self, answer: Document) -> tuple[str, str]:
        count = len(answer["created"])
        left = f" Go back for the other {answer['left']:,}." if answer["left"] else ""
        return answer["batch"]["href"], f"Added {count:,} page{pluralize(count)}.{left}"
