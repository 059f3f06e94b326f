from django.db.models import OuterRef, QuerySet, Subquery

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Job, Project, Scope, Webhook


def webhooks_of(viewer: Viewer, project: Project) -> QuerySet[Webhook]:
    viewer.require(Scope.MANAGE, project)
    latest = Job.objects.filter(webhook=OuterRef("pk")).order_by("-id").values("state")[:1]
    return project.webhooks.annotate(last_delivery=Subquery(latest))


def find_webhook(viewer: Viewer, project: Project, webhook_id: int) -> Webhook:
    return get_one(webhooks_of(viewer, project).filter(pk=webhook_id), "There is no such webhook.")


def deliveries_of(viewer: Viewer, webhook: Webhook) -> QuerySet[Job]:
    viewer.require(Scope.MANAGE, webhook.project)
    return webhook.deliveries.all()


def find_delivery(viewer: Viewer, webhook: Webhook, delivery_id: int) -> Job:
    return get_one(deliveries_of(viewer, webhook).filter(pk=delivery_id), "There is no such delivery.")
