"""The `anchorline` command, serving a stock ModelViewSet of the same rows in place of the portal."""

import sys
from types import ModuleType

from portal import settings
from portal.cli import main


def routes():
    from django.urls import include, path
    from rest_framework import pagination, renderers, routers, serializers, viewsets

    from reviews.core.authentication import BearerAuthentication
    from reviews.models import CurrentScore, Standing, Subject

    class StandingSerializer(serializers.ModelSerializer):
        class Meta:
            model = Standing
            fields = ["bucket", "total", "max", "complete", "capped_by", "coverage", "due_at", "overdue"]

    class LevelSerializer(serializers.ModelSerializer):
        class Meta:
            model = CurrentScore
            fields = ["dimension", "level", "contested"]

    class SubjectSerializer(serializers.ModelSerializer):
        project = serializers.SlugRelatedField("slug", read_only=True)
        owner = serializers.SlugRelatedField("username", read_only=True)
        tags = serializers.SlugRelatedField("name", many=True, read_only=True)
        standing = StandingSerializer(read_only=True)
        current_scores = LevelSerializer(many=True, read_only=True)

        class Meta:
            model = Subject
            fields = [
                *("id", "project", "slug", "title", "url", "version", "reviewed_at"),
                *("owner", "tags", "standing", "current_scores"),
            ]

    class Pages(pagination.PageNumberPagination):
        page_size = 50

    class Subjects(viewsets.ModelViewSet):
        authentication_classes = [BearerAuthentication]
        renderer_classes = [renderers.JSONRenderer]
        serializer_class = SubjectSerializer
        pagination_class = Pages

        def get_queryset(self):
            own = Subject.objects.filter(
                project__memberships__account=self.request.user, standing__isnull=False
            )
            loaded = own.select_related("project", "owner", "standing").prefetch_related(
                "tags", "current_scores"
            )
            return loaded.order_by("standing__rank")

    router = routers.SimpleRouter()
    router.register("baseline", Subjects, "baseline")
    return [*router.urls, path("", include("portal.urls"))]


class LazyRoutes(ModuleType):
    """Models cannot be imported until the command has set Django up."""

    urlpatterns = property(lambda _: routes())


if __name__ == "__main__":
    sys.modules["baseline_urls"], settings.ROOT_URLCONF = LazyRoutes("baseline_urls"), "baseline_urls"
    main()
