from django.urls import path

from reviews.waivers import views

API_SECTION = "Waivers"

project_urls = [
    path("waivers/", views.WaiverList.as_view(), name="waivers"),
    path("waivers/<int:waiver>/", views.WaiverDetail.as_view(), name="waiver"),
    path("waivers/<int:waiver>/subjects/", views.CoverList.as_view(), name="waiver-subjects"),
    path("waivers/<int:waiver>/extend/", views.ExtendWaiver.as_view(), name="extend-waiver"),
    path("waivers/<int:waiver>/revoke/", views.RevokeWaiver.as_view(), name="revoke-waiver"),
]
