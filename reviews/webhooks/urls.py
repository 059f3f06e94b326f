from django.urls import include, path

from reviews.webhooks import views

API_SECTION = "Events"

_webhook_urls = [
    path("", views.WebhookDetail.as_view(), name="webhook"),
    path("test/", views.SendTestMessage.as_view(), name="test-webhook"),
    path("remove/", views.RemoveWebhook.as_view(), name="remove-webhook"),
    path("deliveries/", views.DeliveryList.as_view(), name="deliveries"),
    path("deliveries/<int:delivery>/retry/", views.RetryDelivery.as_view(), name="retry-delivery"),
]

project_urls = [
    path("webhooks/", views.WebhookList.as_view(), name="webhooks"),
    path("webhooks/<int:webhook>/", include(_webhook_urls)),
]
