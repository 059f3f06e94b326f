"""The one address at which any ref resolves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from django.http import HttpResponse
from django.urls import NoReverseMatch, resolve

from reviews import models
from reviews.core.links import path_to
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, Resource, view_at
from reviews.lib.errors import NotFound, NotPermitted, SignInNeeded
from reviews.models import Account, Job, Project, Review, Subject, Token
from reviews.pages.queries.refs import fields_at, find_by_ref, holder_of, scores_at
from reviews.pages.serializers.refs import RefDocument
from reviews.rubrics.queries.versions import find_rubric
from reviews.rubrics.serializers.results import ResultDocument


def _in(project: Project, route: str, *args: object) -> str:
    return path_to(route, project.slug, *args)


def _under(subject: Subject, route: str, *args: object) -> str:
    return _in(subject.project, route, subject.slug, *args)


def _of_job(job: Job) -> str:
    if job.kind == Job.Kind.DELIVERY:
        return _in(job.project, "retry-delivery", job.webhook_id, job.pk)
    if job.kind in (Job.Kind.PROBE, Job.Kind.ADOPTION):
        return _in(job.project, "probes" if job.kind == Job.Kind.PROBE else "adoptions")
    return _in(job.project, job.kind, job.pk)


def _of_review(review: Review) -> str:
    holder = holder_of(review)
    return _under(review.subject, "review", review.pk) if holder is review else _address_of(holder)


_ADDRESSES: dict[type, Callable[[Any], str]] = {
    Account: lambda each: _in(each.bot_of, "bots") if each.bot_of else path_to("person", each.username),
    Job: _of_job,
    Project: lambda each: _in(each, "project"),
    Review: _of_review,
    Subject: lambda each: _under(each, "subject"),
    models.AllowedRange: lambda each: path_to("remove-range", each.pk),
    models.Badge: lambda each: _in(each.project, "revoke-badge-link", each.pk),
    models.Challenge: lambda each: _under(each.subject, "challenge", each.pk),
    models.Comment: lambda each: f"{_address_of(each.follow_up or each.challenge)}comments/",
    models.Delta: lambda each: _under(each.subject, "deltas"),
    models.Evidence: lambda each: _of_review(each.score.review),
    models.FollowUp: lambda each: _under(each.subject, "follow-up", each.key),
    models.Gate: lambda each: _in(each.project, "gate"),
    models.Invitation: lambda each: _in(each.project, "revoke-invitation", each.pk),
    models.Link: lambda each: _under(each.subject, "links"),
    models.Membership: lambda each: _in(each.project, "member", each.pk),
    models.Probe: lambda each: _under(each.subject, "findings"),
    models.PullRequest: lambda each: _in(each.project, "pull", each.number),
    models.Recipe: lambda each: _in(each.task.project, "recipe", each.pk),
    models.Redaction: lambda each: f"{_in(each.project, 'events')}?type=evidence.blanked",
    models.Round: lambda each: _under(each.subject, "round", each.pk),
    models.Ruling: lambda each: _address_of(each.challenge),
    models.Run: lambda each: _in(each.project, "run", each.pk),
    models.SignInLink: lambda each: path_to("person", each.account.username),
    models.Token: lambda each: path_to("revoke-token", each.pk),
    models.Waiver: lambda each: _in(each.project, "waiver", each.pk),
    models.Webhook: lambda each: _in(each.project, "webhook", each.pk),
}


def _address_of(thing: Any) -> str:
    return _ADDRESSES[type(thing)](thing)


@dataclass(frozen=True)
class Location:
    href: str
    latest: int
    thing: Any = None


class ResolveRef(Resource):
    template_name = "pages/ref.html"
    serializer_class = RefDocument
    logs_reads = False
    api_section = "Backlog"
    read_docs = ApiDocs(
        "resolve_ref",
        "you hold a ref, from any answer or event, and need the thing or an old version of it",
        not_for="finding something by its name, which `search_records` does",
    )

    def read(self) -> Document:
        try:
            return self._resolve()
        except (NotFound, NotPermitted, SignInNeeded, NoReverseMatch):
            # The same, whatever the cause: that something exists is a secret too.
            raise self.viewer.not_found("You can see nothing with this ref.") from None

    def render_page(self, **kwargs: Any) -> HttpResponse:
        """Take a person to the thing itself, unless they asked for an old version."""
        if self.document["ref"] == self.document["latest"]:
            return self.redirect(self.document["href"], status=302)
        return super().render_page(**kwargs)

    def _resolve(self) -> Document:
        name, _, asked = self.kwargs["ref"].partition("@")
        type_, _, id_ = name.partition(":")
        location = self._locate(type_, id_, asked)
        version = int(asked or location.latest)
        if not (0 if type_ == "subject" else 1) <= version <= location.latest:
            raise NotFound("")
        page = self._resource_at(location.href)
        return {
            "ref": f"{name}@{version}",
            "type": type_,
            "version": version,
            "latest": f"{name}@{location.latest}",
            "href": location.href,
            "document": page.get_document(),
            "as_it_was": self._past(location.thing, name, version, page)
            if version < location.latest
            else None,
        }

    def _locate(self, type_: str, id_: str, asked: str) -> Location:
        if type_ == "page" and (id_ == "home" or path_to(id_) == f"/{id_}/"):
            return Location(path_to(id_), 1)
        if type_ == "rubric":
            latest = find_rubric(self.viewer, id_).version
            return Location(f"{path_to('rubric', id_)}?version={max(int(asked or latest), 1)}", latest)
        thing = find_by_ref(self.viewer, type_, id_)
        # Nobody else reads a person's token, but an admin can read its owner.
        is_anothers = (
            isinstance(thing, Token) and thing.account != self.viewer.account and not thing.account.is_bot
        )
        shown = thing.account if is_anothers else thing
        href = path_to("account") if shown == self.viewer.account else _address_of(shown)
        return Location(href, int(thing.ref.partition("@")[2]), thing)

    def _resource_at(self, href: str) -> Resource:
        path, _, query = href.partition("?")
        return self.make_view(view_at(path), dict(parse_qsl(query)), kwargs=resolve(path).kwargs)

    def _past(self, thing: Any, name: str, version: int, page: Resource) -> Document | None:
        if not isinstance(thing, Subject):
            return thing and fields_at(self.viewer, name, version, page.get_project())
        past = scores_at(self.viewer, thing, version)
        return {
            "levels": past.result.levels,
            "result": self.serialize(ResultDocument, past.result),
            "review": past.review and past.review.ref,
        }
