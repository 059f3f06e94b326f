from django.urls import path

from reviews.backlog.views import backlog, bulk, queue

API_SECTION = "Backlog"
PUBLIC_READS = ["backlog"]

site_urls = [
    path("backlog/", backlog.Backlog.as_view(), name="backlog"),
    path("backlog/edit/", bulk.EditMany.as_view(), name="edit-many"),
    path("backlog/waive/", bulk.WaiveMany.as_view(), name="waive-many"),
    path("queue/", queue.ReviewQueue.as_view(), name="queue"),
    path("queue/confirm/", queue.ConfirmMany.as_view(), name="confirm-many"),
]
