"""Actions on many rows of the backlog at once."""

from typing import Any, ClassVar

from django.http import HttpResponse, QueryDict
from django.template.defaultfilters import pluralize
from rest_framework.request import Request

from reviews.backlog.serializers.backlog import RowFilters
from reviews.backlog.serializers.bulk import BulkLimits, Edited, Edits, Prefill, Targets, Waived, WaiveInput
from reviews.backlog.views.backlog import Backlog
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Document
from reviews.core.views.resource import Resource
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Scope, Waiver
from reviews.projects.operations.triage import Triaged, triage
from reviews.projects.queries.projects import reviewable_projects
from reviews.projects.queries.subjects import find_named
from reviews.waivers.operations import waive_subjects


class BulkAction(Resource):
    """The backlog's page has one form for all of these, from which each takes its own fields."""

    output = BulkLimits
    write_scope: ClassVar[Scope]

    def read(self) -> dict[str, int]:
        self.authorise()
        return {"max_subjects": limits.SUBJECTS_PER_BULK_ACTION}

    def authorise(self) -> None:
        self.viewer.require_somewhere(self.write_scope, reviewable_projects(self.viewer))

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        data = super().read_form(form)
        if "_all" in form:
            filters = {
                name: value for name, value in self.form_filters().items() if name in RowFilters().fields
            }
            data = {**data, "subjects": [], "matching": filters}
        return data

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        names, filters = data.pop("subjects", []), data.pop("matching", None)
        if filters is not None:
            return {**data, "subject_ids": self._matching(filters, "subject")}
        return {**data, "subject_ids": find_named(self.viewer, names)}

    def back_to_backlog(self) -> str:
        return with_query(path_to("backlog"), self.form_filters())

    def _matching(self, filters: dict[str, Any], *columns: str) -> list[Any]:
        allowed = [
            each for each in reviewable_projects(self.viewer) if self.viewer.can(self.write_scope, each)
        ]
        rows = (
            self.sibling(Backlog, filters)
            .read()
            .filter(project__in=allowed)
            .values_list(*columns, flat=len(columns) == 1)
        )
        found = list(rows[: limits.SUBJECTS_PER_BULK_ACTION + 1])
        if not found:
            raise Invalid(FieldError("/matching", "No subject that you may change matches these filters."))
        if len(found) > limits.SUBJECTS_PER_BULK_ACTION:
            detail = f"More than {limits.SUBJECTS_PER_BULK_ACTION:,} subjects match. Narrow the filters."
            raise Invalid(FieldError("/matching", detail))
        return found


class EditMany(BulkAction):
    template = "backlog/edit_many.html"
    write_scope = Scope.REVIEW
    input = Edits
    answer = Edited

    def form_page(self) -> type[Resource]:
        return Backlog if "_filters" in self.posted_form else EditMany

    def write(self, **data: Any) -> Triaged:
        return triage(viewer=self.viewer, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        notice = f"Changed {answer['changed']:,} subject{pluralize(answer['changed'])}."
        if unchanged := answer["subjects"] - answer["changed"]:
            notice += f" {unchanged:,} needed no change."
        return self.back_to_backlog(), notice


class WaiveMany(BulkAction):
    template = "backlog/waive_many.html"
    filters = Prefill
    write_scope = Scope.MANAGE
    input = WaiveInput
    answer = Waived
    creates = True

    def initial_values(self, doc: Document) -> dict[str, Any]:
        return {"subjects": list(self.chosen.values())}

    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        if "_ask" not in request.POST:
            return super().post(request, **kwargs)
        # From the backlog, which sends the ticked rows here to be asked for the terms.
        _, body = self.accept_write()
        targets = Targets(
            data={name: value for name, value in body.items() if name in Targets().fields}
        ).checked()
        names = targets.get("subjects") or map(
            "/".join, self._matching(targets["matching"], "project__slug", "subject__slug")
        )
        self.typed = {"subjects": list(names)}
        return self.page()

    def form_page(self) -> type[Resource]:
        return Backlog if "_ask" in self.posted_form else WaiveMany

    def frame(self) -> dict[str, Any]:
        return {"back": self.back_to_backlog(), "backlog_filters": self.form_filters()}

    def form_again(self, **page: Any) -> Any:
        return super().form_again(**self.frame(), **page)

    def write(self, **data: Any) -> list[Waiver]:
        return waive_subjects(viewer=self.viewer, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        names = set((self.typed or {}).get("subjects", ()))
        notice = f"Waived until the end of {answer['waivers'][0]['expires_on']}. No score has changed."
        if len(names) == 1 and not self.form_filters():
            return path_to("subject", *names.pop().strip().split("/")), notice
        return self.back_to_backlog(), notice
