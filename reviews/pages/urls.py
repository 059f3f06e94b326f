from django.urls import path

from reviews.pages.views import projects

project_urls = [
    path("", projects.ProjectDetail.as_view(), name="project"),
]
