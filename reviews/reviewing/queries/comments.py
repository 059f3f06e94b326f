from django.db.models import QuerySet

from reviews.core.queries.lookup import get_one
from reviews.core.viewer import Viewer
from reviews.models import Comment, Scope, Thread


def comments_on(viewer: Viewer, thread: Thread) -> QuerySet[Comment]:
    viewer.require(Scope.READ, thread.subject.project)
    return thread.comments.select_related("author") if thread.pk else Comment.objects.none()


def find_comment(viewer: Viewer, thread: Thread, comment_id: int) -> Comment:
    return get_one(comments_on(viewer, thread).filter(pk=comment_id), "There is no such comment.")
