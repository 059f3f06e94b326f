from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Adoption, Project, Scope


def adoptions_of(viewer: Viewer, project: Project) -> QuerySet[Adoption]:
    viewer.require(Scope.READ, project)
    return project.adoptions.select_related("job")


def find_adoption(viewer: Viewer, project: Project, key: str) -> Adoption:
    adoptions = adoptions_of(viewer, project)
    return get_one(adoptions.filter(rubric_key=key), f"{project.name} does not use that rubric.")
