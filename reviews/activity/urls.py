from django.urls import path

from reviews.activity import views

API_SECTION = "Events"

site_urls = [
    path("feed/", views.Feed.as_view(), name="feed"),
    path("activity/", views.Activity.as_view(), name="activity"),
]

project_urls = [path("events/", views.EventList.as_view(), name="events")]
