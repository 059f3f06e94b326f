"""The one base view. A resource declares a query, an operation, their serializers and a template."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import parse_qsl
from uuid import uuid4

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.urls import resolve
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from reviews.core import parsers
from reviews.core.authentication import check_csrf
from reviews.core.footer import PageFooter, ref_of
from reviews.core.forms import Form, form_to_data
from reviews.core.links import route_of
from reviews.core.operations.feed import note_read
from reviews.core.problems import Problem
from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document, InputSerializer, NoInput, OutputSerializer
from reviews.core.views.base import BaseView
from reviews.core.views.writing import WriteOptions, run_write
from reviews.lib.errors import Conflict, FieldError, Invalid, Refusal, TooMany
from reviews.models import Project, Subject


class Resource(BaseView):
    template: ClassVar[str]
    layout: ClassVar[str] = "layouts/page.html"
    fragment: ClassVar[str] = ""
    """The template's partial that htmx gets. Without one, it gets the page's content."""
    looked_up: ClassVar[Sequence[str]] = ()
    """Cached properties that a panel need not look up again."""

    exports: ClassVar[Sequence[type[BaseRenderer]]] = ()
    """Formats that it can be read in beside JSON and HTML."""

    filters: ClassVar[type[InputSerializer]] = NoInput
    output: ClassVar[type[OutputSerializer]]
    input: ClassVar[type[InputSerializer] | None] = None
    other_input: ClassVar[type[InputSerializer] | None] = None
    """In its place, where `takes_other_input`."""
    answer: ClassVar[type[OutputSerializer] | None] = None
    """For a write whose answer is not of the `output` kind."""
    stores: ClassVar[bool] = True
    """False for a POST that only computes. It then needs no CSRF token, and waits for no writer."""
    creates: bool = False
    edits: ClassVar[bool] = False
    """A write names only the keys that change, and the form starts from the document."""
    takes_files: ClassVar[bool] = False
    observed: ClassVar[bool] = True
    """Reading it is an event."""
    shows_gate: ClassVar[bool] = False
    """Its page has the figures of the quality gate, where others only link to them."""
    secret_keys: ClassVar[Sequence[str]] = ()
    """Keys of the answer that are given once: not to a repeat, nor to a dry run."""

    own_path = ""
    """For when another resource asks for its document."""
    shown: Mapping[str, Any] = {}
    """The document, once it has been read."""
    posted_form: QueryDict = QueryDict()
    typed: Mapping[str, Any] | None = None
    """What a form sent, for when it has to be shown again."""

    # What a resource fills in.

    def read(self) -> Any:
        """Call a query, for `output` to serialize."""
        raise NotImplementedError

    def export(self) -> HttpResponseBase:
        """The document in the one of `exports` that was asked for."""
        raise NotImplementedError

    def authorise(self) -> None:
        """Refuse a write before its body is read. The operation checks again."""
        self.viewer.require_person()

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        """Turn valid input into the arguments of `write`. It runs outside the write's transaction."""
        return data

    def write(self, *args: Any, **data: Any) -> Any:
        """Call an operation, for `answer` to serialize."""
        raise NotImplementedError

    def committed(self, written: Any) -> None:
        """Do what no transaction could undo, such as signing a browser in."""

    def landing(self, answer: Document) -> tuple[str, str]:
        """Where a browser goes after the write, and what it is told there."""
        return self.request.path, "Saved."

    def within(self) -> Project | None:
        return None

    def concerns(self) -> Project | None:
        """Whose activity a read of it is. For a page across projects, the one that it is narrowed to."""
        return self.within()

    def about(self) -> Subject | None:
        return None

    def frame(self) -> dict[str, Any]:
        """What the page needs around its document, such as its panels."""
        return {}

    def takes_other_input(self) -> bool:
        return False

    def input_serializer(self, **kwargs: Any) -> InputSerializer:
        kind = self.other_input if self.takes_other_input() else self.input
        return (kind or NoInput)(context=self.serializer_context, partial=self.edits, **kwargs)

    def example(self, operation: str, body: Document) -> Document | None:
        """The schema's example of a write, fitted to this page. None if it cannot be made from here."""
        return body

    def initial_values(self, doc: Document) -> Mapping[str, Any]:
        return doc if self.edits else {}

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return form_to_data(self.input_serializer(), form)

    def template_name(self) -> str:
        return self.template

    def needs_csrf_token(self) -> bool:
        return self.stores and self.viewer.token is None

    def form_page(self) -> type["Resource"]:
        """The resource whose page holds the form that posts here."""
        return type(self)

    @property
    def allowed_methods(self) -> list[str]:
        return ["GET", "HEAD", *(["POST"] if self.input else []), *(["PATCH"] if self.edits else [])]

    # Reading.

    def get_renderers(self) -> list[BaseRenderer]:
        exports = self.exports if self.request.method in ("GET", "HEAD") else ()
        return [*super().get_renderers(), *(export() for export in exports)]

    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        if type(request.accepted_renderer) in self.exports:
            response = self.export()
        else:
            self.shown = self.document()
            response = self.page(doc=self.shown) if self.wants_html else Response(self.shown)
        # A fragment renews a page that was counted already.
        if self.observed and not is_htmx(request):
            project, subject = self.concerns(), self.about()
            note_read(
                viewer=self.viewer,
                type_=f"{route_of(request).replace('-', '_')}.read",
                ref=ref_of(self),
                project_id=project.pk if project else None,
                subject_id=subject.pk if subject else None,
            )
        return response

    def document(self) -> Document:
        return self.serialize(self.output, self.read())

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The valid filters. An empty one is no filter, and parameters that are not ours are passed over."""
        given: dict[str, Any] = {}
        filters = self.filters(data=given)
        known = list(filters.fields)
        for name, value in self.params.items():
            # One that is nearly ours is kept, to be refused by name: a typo must not look like a match.
            if value != "" and (name in known or get_close_matches(name[:50], known, cutoff=0.85)):
                given[name] = value
        return filters.checked()

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {"request": self.request, "viewer": self.viewer, "project": self.within()}

    def serialize(self, output: type[OutputSerializer], value: Any) -> Document:
        return dict(output(context=self.serializer_context).to_representation(value))

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        doc = extra.pop("doc", None) or self.document()
        context = {"doc": doc, "chosen": self.chosen, "errors": errors, "once": uuid4().hex}
        context |= {"typed": self.typed, **self.frame(), **extra}
        if self.input:
            values = {**self.initial_values(doc), **(self.typed or {})}
            context["form"] = Form(self.input_serializer(), values, errors)
            context.setdefault("quota", self.quota if self.meter and self.stores else None)
        if not is_htmx(self.request):
            context["colophon"] = PageFooter(self, doc)
        partial = f"#{self.fragment}" if self.fragment and is_htmx(self.request) else ""
        return self.render(self.template_name() + partial, self.layout, context, status)

    def panel(self, resource: type["Resource"], **filters: Any) -> Document:
        """Another resource's document, for this one's page to show."""
        other = self.sibling(resource, filters)
        vars(other).update({name: value for name, value in vars(self).items() if name in self.looked_up})
        return other.document()

    def sibling(self, resource: type["Resource"], params: Mapping[str, Any]) -> "Resource":
        """Another resource at work on this request."""
        return resource(request=self.request, kwargs=self.kwargs, viewer=self.viewer, params=params)

    # Writing.

    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        dry_run, body = self.accept_write()
        answer = run_write(self, body, dry_run=dry_run)
        if self.wants_html:
            return (
                self.form_again(rehearsed=answer.document)
                if dry_run
                else self.answer_browser(answer.document)
            )
        created = self.creates and not dry_run
        headers = {"Idempotent-Replayed": "true"} if answer.repeated else {}
        if created and "href" in answer.document:
            headers["Location"] = answer.document["href"]
        return Response(answer.document, status=201 if created else 200, headers=headers)

    patch = post

    def accept_write(self) -> tuple[bool, dict[str, Any]]:
        """Whether this is a dry run, and the body as JSON would give it."""
        self.authorise()
        body = parsers.read_body(self.request, with_files=self.takes_files)
        if self.needs_csrf_token():
            check_csrf(self.request)
        dry_run = WriteOptions(data=dict(self.params)).checked()["dry_run"]
        if isinstance(body, QueryDict):
            self.posted_form = body
            body = self.read_form(body)
            self.typed = body
        return dry_run, body

    def answer_browser(self, answer: Document) -> HttpResponse:
        address, notice = self.landing(answer)
        if notice:
            messages.success(self.request._request, notice)
        # Messages travel in a cookie, so a secret reaches the next page without being stored.
        for secret in filter(None, map(answer.get, self.secret_keys)):
            messages.info(self.request._request, secret, extra_tags="secret")
        return self.redirect(address, status=303)

    def form_filters(self) -> dict[str, str]:
        """The filters of the page that a form was on, if its hidden `_filters` field tells."""
        return dict(parse_qsl(self.posted_form.get("_filters", "")))

    def form_again(self, **page: Any) -> Response:
        # A new one, since a write that was rolled back may have left its marks on the rows in memory.
        form_page = self.sibling(self.form_page(), self.form_filters())
        form_page.typed = self.typed
        return form_page.page(**page)

    def refuse_browser(self, problem: Problem) -> HttpResponse:
        refusal = problem.refusal
        if self.typed is None or not isinstance(refusal, Invalid | Conflict | TooMany):
            return super().refuse_browser(problem)
        try:
            return self.form_again(
                status=problem.status, errors=refusal.errors, problem=self.describe(problem)
            )
        except Refusal as gone:
            # The form's own page is no longer there, which matters more than what was wrong in it.
            return self.problem_page(Problem.of(gone) or problem)


def view_at(path: str) -> type[Resource]:
    view: type[Resource] = resolve(path).func.view_class  # type: ignore[attr-defined]
    return view
