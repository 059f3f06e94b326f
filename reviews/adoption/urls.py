from django.urls import path

from reviews.adoption import views

API_SECTION = "Rubrics"

project_urls = [
    path("rubrics/", views.AdoptionList.as_view(), name="adoptions"),
    path("rubrics/<slug:rubric>/", views.AdoptionDetail.as_view(), name="adoption"),
]
