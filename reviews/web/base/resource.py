"""The one base view. A resource declares a query, an operation, their serializers and a template."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlencode
from uuid import uuid4

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.encoding import escape_uri_path
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from reviews.errors import Conflict, FieldError, Invalid, Refusal, TooMany
from reviews.models import Account, Project, Token
from reviews.operations.idempotency import Document
from reviews.queries.viewer import Viewer
from reviews.web.base import bodies, representations
from reviews.web.base.authentication import BearerAuthentication, SessionAuthentication, check_csrf
from reviews.web.base.forms import Form, form_to_data
from reviews.web.base.inputs import Input, NoInput
from reviews.web.base.links import absolute, path_to
from reviews.web.base.middleware import trace_id_of
from reviews.web.base.paging import PageFilters, take_page
from reviews.web.base.problems import Problem
from reviews.web.base.representations import Page, is_htmx
from reviews.web.base.writing import WriteOptions, run_write

Output = type[BaseSerializer[Any]]


class Resource(APIView):
    authentication_classes = (BearerAuthentication, SessionAuthentication)
    content_negotiation_class = representations.Negotiation
    parser_classes = bodies.PARSERS
    renderer_classes = representations.RENDERERS
    # What a viewer may see is the queries' business, and what they may do the operations'.
    permission_classes = ()
    metadata_class = None

    template: ClassVar[str]
    layout: ClassVar[str] = "layouts/page.html"
    fragment: ClassVar[str] = ""
    """The template's partial that htmx gets. Without one, it gets the page's content."""
    panels: ClassVar[Mapping[str, tuple[type["Resource"], Mapping[str, Any]]]] = {}
    """Other resources that the page shows: the name of each one's document, its class and its filters."""

    filters: ClassVar[type[Input]] = NoInput
    output: ClassVar[Output]
    input: ClassVar[type[Input] | None] = None
    answer: ClassVar[Output | None] = None
    """For a write whose answer is not of the `output` kind."""
    creates: ClassVar[bool] = False
    edits: ClassVar[bool] = False
    """A write names only the keys that change, and the form starts from the document."""
    secret_keys: ClassVar[Sequence[str]] = ()
    """Keys of the answer that are given once: not to a repeat, nor to a dry run."""

    viewer: Viewer
    params: Mapping[str, Any]
    posted_form: QueryDict = QueryDict()
    typed: Mapping[str, Any] | None = None
    """What a form sent, for when it has to be shown again."""

    # What a resource fills in.

    def read(self) -> Any:
        """Call a query, for `output` to serialize."""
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

    def frame(self) -> dict[str, Any]:
        """What the page needs around its document."""
        return {}

    def input_serializer(self, **kwargs: Any) -> Input:
        return (self.input or NoInput)(context=self.serializer_context, partial=self.edits, **kwargs)

    def initial_values(self, doc: Document) -> Mapping[str, Any]:
        return doc if self.edits else {}

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return form_to_data(self.input_serializer(), form)

    def form_page(self) -> type["Resource"]:
        """The resource whose page holds the form that posts here."""
        return type(self)

    # Reading.

    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        return self.page() if self.wants_html else Response(self.document())

    def document(self) -> Document:
        return self.serialize(self.output, self.read())

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The valid filters. An empty one is no filter, and parameters that are not ours are passed over."""
        known = self.filters().fields
        return self.filters(data={k: v for k, v in self.params.items() if k in known and v != ""}).checked()

    @property
    def serializer_context(self) -> dict[str, Any]:
        return {"request": self.request, "viewer": self.viewer, "project": self.within()}

    def serialize(self, output: Output, value: Any) -> Document:
        return dict(output(context=self.serializer_context).to_representation(value))

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        doc = extra.pop("doc", None) or self.document()
        context = {"doc": doc, "chosen": self.chosen, "errors": errors, **self.frame(), **extra}
        if self.input:
            values = {**self.initial_values(doc), **(self.typed or {})}
            context |= {"form": Form(self.input_serializer(), values, errors), "once": uuid4().hex}
        for name, (resource, params) in self.panels.items():
            context[name] = self.sibling(resource, params).document()
        partial = f"#{self.fragment}" if self.fragment and is_htmx(self.request) else ""
        return self._render(self.template + partial, self.layout, context, status)

    def sibling(
        self, resource: type["Resource"], params: Mapping[str, Any], *, fresh: bool = False
    ) -> "Resource":
        """Another resource at work on this request. Unless `fresh`, it reuses what this one has looked up."""
        other = resource()
        shared = ["request", "kwargs", "viewer", "posted_form", *([] if fresh else ["project", "subject"])]
        vars(other).update(
            {name: value for name, value in vars(self).items() if name in shared}, params=params
        )
        return other

    def _render(self, template: str, layout: str, context: dict[str, Any], status: int) -> Response:
        layout = "layouts/fragment.html" if is_htmx(self.request) else layout
        return Response(Page(template, {"layout": layout, "viewer": self.viewer, **context}), status=status)

    # Writing.

    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        dry_run, body = self.accept_write()
        answer = run_write(self, body, dry_run=dry_run)
        if self.wants_html:
            return self._form_again(rehearsed=True) if dry_run else self.answer_browser(answer.document)
        created = self.creates and not dry_run
        headers = {"Idempotent-Replayed": "true"} if answer.repeated else {}
        if created and "href" in answer.document:
            headers["Location"] = answer.document["href"]
        return Response(answer.document, status=201 if created else 200, headers=headers)

    patch = post

    def accept_write(self) -> tuple[bool, dict[str, Any]]:
        """Whether this is a dry run, and the body as JSON would give it."""
        self.authorise()
        body = bodies.read_body(self.request)
        self.check_origin()
        dry_run = WriteOptions(data=dict(self.params)).checked()["dry_run"]
        if isinstance(body, QueryDict):
            self.posted_form = body
            body = self.read_form(body)
            self.typed = body
        return dry_run, body

    def check_origin(self) -> None:
        if self.viewer.token is None:
            check_csrf(self.request)

    def answer_browser(self, answer: Document) -> HttpResponse:
        address, notice = self.landing(answer)
        if notice:
            messages.success(self.request._request, notice)
        # Messages travel in a cookie, so a secret reaches the next page without being stored.
        for secret in filter(None, map(answer.get, self.secret_keys)):
            messages.info(self.request._request, secret, extra_tags="secret")
        return self.redirect(address, status=303)

    def redirect(self, address: str, *, status: int) -> HttpResponse:
        if is_htmx(self.request):
            return HttpResponseClientRedirect(address)
        return HttpResponseRedirect(address, status=status)

    def form_filters(self) -> dict[str, str]:
        """The filters of the page that a form was on, if its hidden `_filters` field tells."""
        return dict(parse_qsl(self.posted_form.get("_filters", "")))

    def _form_again(self, **page: Any) -> Response:
        # Fresh, since a write that was rolled back may have left its marks on the rows in memory.
        form_page = self.sibling(self.form_page(), self.form_filters(), fresh=True)
        form_page.typed = self.typed
        return form_page.page(**page)

    # Around every request.

    @property
    def allowed_methods(self) -> list[str]:
        return ["GET", "HEAD", *(["POST"] if self.input else []), *(["PATCH"] if self.edits else [])]

    @property
    def wants_html(self) -> bool:
        return isinstance(getattr(self.request, "accepted_renderer", None), representations.PageRenderer)

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.viewer = Viewer(trace_id=trace_id_of(request))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.params = request.query_params.dict()
        super().initial(request, *args, **kwargs)
        self.viewer.account = request.user if isinstance(request.user, Account) else None
        self.viewer.token = request.auth if isinstance(request.auth, Token) else None
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(str(request.method))
        bodies.check_size(request)

    def handle_exception(self, exc: Exception) -> Response:
        problem = Problem.of(exc)
        if problem is None:
            raise exc
        document = problem.document(
            instance=escape_uri_path(self.request.path), trace_id=self.viewer.trace_id
        )
        if not self.wants_html:
            self.request.accepted_renderer = JSONRenderer()
            self.request.accepted_media_type = representations.PROBLEM_JSON
            return Response(
                document, problem.status, headers=problem.headers, content_type=representations.PROBLEM_JSON
            )
        response = self.refuse_browser(problem, document)
        for name, value in problem.headers.items():
            response[name] = value
        return response  # type: ignore[return-value]

    def refuse_browser(self, problem: Problem, document: Document) -> HttpResponse:
        if problem.status == 401 and problem.refusal.code != "bad_token":
            return self.redirect(
                f"{path_to('sign-in')}?{urlencode({'next': self.request.get_full_path()})}", status=302
            )
        if self.typed is not None and isinstance(problem.refusal, Invalid | Conflict | TooMany):
            # The form's own page may be gone by now.
            with suppress(Refusal):
                return self._form_again(
                    status=problem.status, errors=problem.refusal.errors, problem=document
                )
        return self.problem_page(document)

    def problem_page(self, document: Document) -> Response:
        return self._render("problem.html", "layouts/narrow.html", {"doc": document}, document["status"])

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        if isinstance(response, Response):
            response.render()
        return representations.make_cacheable(request, response, self.viewer, is_html=self.wants_html)


class ListResource(Resource):
    """`read` gives a queryset, and `output` serializes one row of it."""

    filters: ClassVar[type[Input]] = PageFilters
    order: ClassVar[str] = "-id"
    """One field, unique within the list."""
    creates = True

    def read(self) -> QuerySet[Any]:
        raise NotImplementedError

    def document(self) -> Document:
        rows, cursor = take_page(
            self.read(), self.order, limit=self.chosen["limit"], cursor=self.chosen.get("cursor")
        )
        row_serializer = self.output(context=self.serializer_context)
        next_page = cursor and absolute(
            self.request, f"{self.path()}?{urlencode({**self.params, 'cursor': cursor})}"
        )
        return {
            "results": [row_serializer.to_representation(row) for row in self.enrich(rows)],
            "next": next_page,
        }

    def enrich(self, rows: list[Any]) -> list[Any]:
        """Add to a page's rows what is cheaper to fetch for all of them at once."""
        return rows

    def path(self) -> str:
        """The list's own address, which is not the request's when the list is a panel."""
        return self.request.path
