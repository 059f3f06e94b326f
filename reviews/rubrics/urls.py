from django.urls import path

from reviews.rubrics import views

API_SECTION = "Rubrics"
PATH_PARAMETERS = {"rubric": ("A rubric's key.", "agent-first-page")}
PUBLIC_READS = ["rubrics", "rubric"]

site_urls = [
    path("rubrics/", views.RubricList.as_view(), name="rubrics"),
    path("rubrics/<slug:rubric>/", views.RubricDetail.as_view(), name="rubric"),
]
