"""Adding a site: its address, a preview of its pages, and the subjects made of them."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from reviews.core.serializers import Document
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.models import Job, Scope
from reviews.probing.operations.sites import AddedPages, add_pages, ask_for_pages
from reviews.probing.queries.sites import Preview, preview_site
from reviews.probing.serializers.sites import (
    AddedPagesDocument,
    Choosing,
    SiteDocument,
    SiteInput,
    SiteSummary,
)
from reviews.projects.queries.jobs import find_job, jobs_of
from reviews.projects.views.base import ProjectResource


class SiteList(ProjectResource, ListResource):
    template = "probing/sites.html"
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


class SiteDetail(ProjectResource):
    template = "probing/site.html"
    fragment = "results"
    tab = "probes"
    filters = Choosing
    output = SiteDocument

    @cached_property
    def site(self) -> Job:
        return find_job(self.viewer, self.project, Job.Kind.SITE, self.kwargs["site"])

    def read(self) -> Preview:
        return preview_site(self.viewer, self.site, **self.chosen)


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
