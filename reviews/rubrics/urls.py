from django.urls import path

from reviews.rubrics import views

site_urls = [
    path("rubrics/", views.RubricList.as_view(), name="rubrics"),
    path("rubrics/<slug:rubric>/", views.RubricDetail.as_view(), name="rubric"),
]
