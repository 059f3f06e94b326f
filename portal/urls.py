from django.conf import settings
from django.urls import include, path

urlpatterns = [
    path("", include("portal.files")),
    *([path("", include("portal.sso"))] if settings.SINGLE_SIGN_ON else []),
    path("", include("reviews.web.urls")),
]

handler400 = "reviews.web.site.bad_request"
handler500 = "reviews.web.site.server_error"
