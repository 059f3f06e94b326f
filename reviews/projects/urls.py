from django.urls import path

from reviews.projects.views import pasting, projects

API_SECTION = "Projects"
PATH_PARAMETERS = {"project": ("A project's slug.", "demo"), "subject": ("A subject's slug.", "checkout")}
PUBLIC_READS = ["projects"]

site_urls = [path("projects/", projects.ProjectList.as_view(), name="projects")]

project_urls = [path("add-subjects/", pasting.AddSubjects.as_view(), name="add-subjects")]
